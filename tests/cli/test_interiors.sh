#!/bin/sh
# Cells and portals in a file.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

cp "$here/../gpu/booth.gltf" .
expect 0 info booth.gltf --json
json_has stdout '.cells == 1 and .portals == 2 and .portal_nodes[1] == {name: "Door", open: false}'
expect 0 info booth.gltf
says stdout 'Closed portal     Door'

# The booth has no walls, so what its closed door hides is missed.
expect 0 render booth.gltf -o closed.pfm --size 17x17 --aov depth --eye 0,0,6 --target 0,0,0
pixel_is closed.pfm 8 8 0 0
expect 0 render booth.gltf -o all.pfm --size 17x17 --aov depth --eye 0,0,6 --target 0,0,0 --set culling.portals=false
pixel_is all.pfm 8 8 0.001 6

jq '.nodes[2].extras.qianli = "door"' booth.gltf >wrong.gltf
expect 1 info wrong.gltf
says stderr 'wrong.gltf: nodes[2]: "Door"'
