#!/bin/sh
# The field, motion, and the benchmark.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# The user's settings come after the demo's, so the field's sky is this colour.
for demo in field-1k field-10k field-100k; do
    expect 0 render demo:$demo -o $demo.pfm --size 64x36 --set still.samples=1 --set sky.color=10,20,30
    pixel_is $demo.pfm 32 0 0.1 10 20 30
    pixel_has $demo.pfm 32 35 'r + g + b > 0'
done

expect 0 info demo:field-1k --json
json_has stdout '.instances == 1001 and .placed_triangles == 1024002 and .lights == 257'

# The field's camera is 2 m up and pitched down by 0.1 radians, and at 2 frames a second it walks 0.6 m a frame.
# This is where the ground at the middle of the bottom row is, and how far down the picture it has moved.
expected=$(awk 'BEGIN {
    focal = 18 * sqrt(3)
    slope = -17.5 / focal
    depth = 2 / (sin(0.1) - slope * cos(0.1))
    slope_before = (slope * depth + 0.6 * sin(0.1)) / (depth + 0.6 * cos(0.1))
    print depth, focal * (slope_before - slope)
}')
expect 0 render demo:field-1k -o depth.pfm --size 65x36 --aov depth
pixel_is depth.pfm 32 35 0.005 "${expected% *}"
expect 0 render demo:field-1k -o motion%d.pfm --size 65x36 --aov velocity --time 1 --frames 0:1 --fps 2
pixel_is motion0.pfm 32 35 0.02 0 "${expected#* }"
pixel_is motion1.pfm 32 35 0.02 0 "${expected#* }"

bench() {
    expect 0 bench demo:field-1k --size 64x36 --frames 3 --fps 0.5 --set shadows.resolution=256 "$@"
}

bench --stats bench.json -o still.png
says stdout median 99% wall CPU GPU
json_has bench.json '.frames == 3 and .wall_ms > 0 and .wall_p99_ms >= .wall_ms and .gpu_ms > 0 and .cpu_ms > 0'
json_has bench.json '.commands > 0 and .triangles_drawn > 0 and .gpu_memory_mb > 0 and (.passes | length) > 0'
pixel_has still.png 32 0 'b > g && g > r'

bench --turn-sun -o turned.png
cmp -s still.png turned.png && fail "--turn-sun did not change the picture"

expect 0 bench card.gltf --size 32x32 --frames 2 -o card.png
pixel_has card.png 16 12 'b > r'
