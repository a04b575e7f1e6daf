#!/bin/sh
# Frames along a camera's path: shards, resuming, signals and video.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

cat >yard.world.json <<'END'
{"version": 1,
 "settings": {"sky.mode": "color", "sky.color": "900,900,900", "gi.mode": "off", "reflections.mode": "off", "probes.mode": "off"},
 "objects": [{"shape": {"kind": "box"}, "material": {"base_color": [0.8, 0.05, 0.05], "roughness": 1}}],
 "cameras": [{"target": [0, 0, 0], "path": [{"time_s": 0, "position": [0, 1, 6]}, {"time_s": 9, "position": [1.2, 0.5, 1.2]}]}]}
END

film() {
    expect 0 render yard.world.json --size 33x24 --fps 10 --frames 0:89 "$@"
}

# matches FOLDER FOLDER [COUNT]: their frames differ by at most 1% by the references' measure.
matches() {
    for folder in "$1" "$2"; do
        ffmpeg -nostdin -loglevel error -pattern_type glob -i "$folder/*.png" -f rawvideo - | od -An -v -tu1 -w1 >"$folder.txt"
    done
    paste "$1.txt" "$2.txt" | awk -v count="${3:-90}" '{ d = $1 - $2; sum += (d < 0 ? -d : d) / ($1 + 6) } NF != 2 { exit 1 }
        END { print "The measure is " sum / NR; exit !(NR == count * 33 * 24 * 3 && sum / NR <= 0.01) }' || fail "$2 differs from $1"
}

mkdir single shards resumed
film -o single/%02d.png
pixel_has single/89.png 16 12 'r > 2 * g'
cmp -s single/00.png single/89.png && fail "the camera stands still"
film -o shards/%02d.png --shard 2/3
[ "$(cd shards && echo *[05].png)" = "60.png 65.png 70.png 75.png 80.png 85.png" ] || fail "shard 2 of 3 made $(ls shards)"
film -o shards/%02d.png --shard 0/3
film -o shards/%02d.png --shard 1/3
matches single shards

# Thin pickets that creep across the picture are what TAA remembers longest.
jq '.objects = [range(26) | {shape: {kind: "box", size: [0.05, 3, 0.05]}, position: [0.23 * . - 3, 0, -(. % 3)],
                             rotation: [0, 0, 7 * . % 20 - 10], material: {base_color: [0.02, 0.02, 0.02]}}] |
    .cameras[0].path = [{time_s: 0, position: [0, 1, 4]}, {time_s: 15, position: [0.6, 1, 3.6]}]' \
    yard.world.json >fence.world.json
mkdir long late
expect 0 render fence.world.json --size 33x24 --fps 30 --frames 0:399 -o long/%03d.png
expect 0 render fence.world.json --size 33x24 --fps 30 --frames 0:399 -o late/%03d.png --shard 24/25
rm long/[0-2]??.png long/3[0-7]?.png long/38[0-3].png
matches long late 16

"$QIANLI" render yard.world.json --size 33x24 --fps 10 --frames 0:1000000 -o resumed/%02d.png 2>/dev/null &
while [ ! -e resumed/69.png ] && kill -0 $!; do sleep 0.1; done
kill $!
wait $!
[ $? -eq 143 ] || fail "the signal did not end it"
leaves_no .part
rm -f resumed/???*.png resumed/[7-9]?.png
touch -d 2001-01-01 resumed/05.png
film -o resumed/%02d.png --resume
[ -n "$(find resumed/05.png -mtime +365)" ] || fail "it drew a finished frame again"
matches single resumed

film -o '-a:b.mp4'
[ "$(ffprobe -v error -count_frames -show_entries stream=width,nb_read_frames,r_frame_rate -of csv=p=0 file:-a:b.mp4)" = 34,10/1,90 ] ||
    fail "the video is wrong"
ffmpeg -nostdin -loglevel error -i file:-a:b.mp4 -update 1 last.png
# shellcheck disable=SC2046 # Three numbers.
pixel_is last.png 16 12 6 $("$PIXEL" single/89.png 16 12)

echo precious >kept.mp4
env PATH=/nowhere "$QIANLI" render yard.world.json --frames 0:1 -o kept.mp4 2>stderr && fail "it needs no ffmpeg"
says stderr "cannot run ffmpeg"
says kept.mp4 precious
leaves_no .part
expect 2 render yard.world.json -o a.mp4
expect 2 render yard.world.json -o a.mp4 --frames 0:9 --shard 0/2
expect 2 render yard.world.json -o %d.png --frames 0:9 --shard 2/2
says stderr "counts from 0"
