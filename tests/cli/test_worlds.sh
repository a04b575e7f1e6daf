#!/bin/sh
# World files, in each command.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

mkdir models yard
mv card.gltf models/tall.gltf
cat >yard/yard.world.json <<'END'
{
  "version": 1,
  "settings": {"sky.mode": "color", "sky.color": [0, 0, 0], "gi.mode": "off", "still.samples": 1},
  "models": {"card": "..\models\tall.gltf", "lost": "lost.glb"}, // As typed on Windows.
  "objects": [{"model": "card", "at": [[0, 0, 0], [10, 0, 1],]}, {"model": "lost"}],
  "cameras": [
    {"name": "still", "position": [0, 0, 4]},
    {"name": "slide", "path": [{"time_s": 0, "position": [0, 0, 4]}, {"time_s": 2, "position": [20, 0, 4]}]}
  ]
}
END

expect 0 render yard/yard.world.json -o still.pfm --size 32x32 --aov depth
says stderr "yard.world.json:4: models.lost: there is no file"
pixel_is still.pfm 16 16 0.001 4
expect 0 render yard/yard.world.json -o slide%d.pfm --size 32x32 --aov depth --camera slide --frames 1:2 --fps 2
pixel_is slide1.pfm 16 16 0 0
pixel_is slide2.pfm 16 16 0.001 3
expect 0 bench yard/yard.world.json --size 32x32 --camera slide --frames 2 --preset low
expect 1 render yard/yard.world.json -o none.png --camera pan
says stderr 'no camera named "pan"'

expect 0 info yard/yard.world.json --json
json_has stdout '.objects == 3 and .placed_triangles == 4 and .bounds.max == [11, 1, 1] and .cameras[1].name == "slide"'
json_has stdout '.warnings | length == 1 and (.[0] | contains("lost.glb"))'
expect 2 pack yard/yard.world.json -o yard.qlpack
says stderr "a world file cannot be packed"

sed 's/"position": \[20/"postion": [20/' yard/yard.world.json >yard/slip.world.json
expect 1 render yard/slip.world.json -o none.png
says stderr 'slip.world.json:8: cameras[1].path[1].postion: there is no such key; the nearest is "position"'
leaves_no none
