#!/bin/sh
# The showcase's shots. All have the same cheap settings, so that their shaders are compiled once.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

shoot() {
    name=$1
    shift
    expect 0 render "demo:$name" --size 64x36 --preset low --set still.samples=1 --set reflections.mode=off \
        --set clouds.coverage=0 --set shadows.resolution=256 --stats "$name.json" "$@"
}

shoot town -o town.png
pixel_has town.png 40 1 'r + g + b > 300'
pixel_has town.png 49 12 'r > 1.3 * b'

shoot lake -o lake.png
pixel_has lake.png 40 33 'r > 100 && r > b' # The water mirrors the sunset.

# The sea is 5 m under the eye, and its bed is more than twice as far.
shoot harbour -o harbour.pfm --aov depth
depth_m=$("$PIXEL" harbour.pfm 50 34)
awk "BEGIN { exit !($depth_m > 10 && $depth_m < 26) }" || fail "the sea is $depth_m m away"

shoot meadow -o meadow.png
pixel_has meadow.png 12 32 'g > r && g > b'
json_has meadow.json '.land.blades > 1000 and .land.scattered > 1000'

shoot snowfield -o snowfield.png
pixel_has snowfield.png 36 33 'r > 130 && g > 130 && b > 130'

# From 13 m outside the mouth, where the hillside would end the view if it had no hole.
shoot cave -o cave.pfm --aov depth --time 37
depth_m=$("$PIXEL" cave.pfm 32 24)
awk "BEGIN { exit !($depth_m > 17) }" || fail "the view into the cave ends after $depth_m m"

# The seven animals are made just before the traveller, who is at this pixel.
shoot homestead -o homestead.pfm --aov id
traveller=$("$PIXEL" homestead.pfm 37 15)
covered=$(tail -c $((64 * 36 * 4)) homestead.pfm | od -An -v -f -w4 | awk -v traveller="$traveller" '
    $1 < traveller + 0 && $1 >= traveller - 7 { kinds += !pixels[$1]++; all++ }
    END { print kinds + 0, all / NR }')
awk "BEGIN { exit !(${covered% *} == 7 && ${covered#* } > 0.22) }" || fail "the animals and their share: $covered"

shoot flight -o flight.png --time 20
json_has flight.json '.land.patches > 10'

# From high above, with 64 pixels to a repeat of the sand's texture. Differences between neighbours leave out the
# shading of the dunes. Tiles would give a correlation of over 0.8.
repeat_m=$(sed -n 's/^#define SAND_REPEAT_M \([0-9.]*\)f$/\1/p' "$here/../../apps/showcase/land/soils.h")
fov=$(awk "BEGIN { print 4 * $repeat_m / 1450 * 180 / 3.14159 }")
shoot desert -o desert.pfm --size 256x256 --eye -2600,1500,4300 --target -2600,0,4299 --fov "$fov"
peak=$(tail -c $((256 * 256 * 12)) desert.pfm | od -An -v -f -w12 | awk '
    function correlation(across, down,    x, y, product, square) {
        for (y = 0; y + down < 256; y++)
            for (x = 1; x + across < 256; x++) {
                product += step[y * 256 + x] * step[(y + down) * 256 + x + across]
                square += step[y * 256 + x] ^ 2
            }
        return product / square
    }
    { step[NR - 1] = log($2) - last; last = log($2); sum += step[NR - 1] ^ 2 }
    END {
        for (lag = 61; lag <= 67; lag++)
            for (down = 0; down <= 1; down++) {
                found = correlation(down ? 0 : lag, down ? lag : 0)
                peak = found > peak ? found : peak
            }
        print peak + 0, sqrt(sum / NR)
    }')
echo "The desert's greatest correlation at the sand's period, and its contrast: $peak"
awk "BEGIN { exit !(${peak% *} < 0.25 && ${peak#* } > 0.02) }" || fail "the sand repeats, or has no ripples"
