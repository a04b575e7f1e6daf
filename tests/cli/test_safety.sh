#!/bin/sh
# What a file may reach, files that ask for too much, and writes that fail or are killed.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

mkdir -p game/scenes
echo '{"version": 1, "objects": [{"model": "../../card.gltf"}]}' >game/scenes/a.world.json
expect 1 info game/scenes/a.world.json
says stderr a.world.json:1 "lies outside" --root
expect 0 info game/scenes/a.world.json --root .

# Names are text, even those that a terminal or JSON would obey.
jq '.cameras[0].name = "\u001b[2J\u009b\"%s\u0000" | (.nodes[] | select(.camera == 0)).name = .cameras[0].name' card.gltf >named.gltf
echo '{"version": 1, "cameras": [{"name": "\u001b[2J\u009b\"%s"}]}' >named.world.json
for scene in named.gltf named.world.json; do
    expect 0 info $scene
    ! grep -q "$(printf '[\033\233]')" stdout stderr || fail "$last_command printed a control character"
    expect 0 info $scene --json
    json_has stdout '[.. | strings | endswith("\"%s")] | any'
done

# With no camera, a model of any size fills the picture alike.
for scale in 0.0005 5000; do
    jq "del(.cameras) | .nodes = [{mesh: 0, scale: [$scale, $scale, $scale]}] | .scenes = [{nodes: [0]}]" card.gltf >sized.gltf
    expect 0 render sized.gltf -o sized.pfm --size 32x32 --aov depth
    pixel_is sized.pfm 16 16 $scale "$(jq -n "4 * $scale")"
    pixel_is sized.pfm 0 0 0 0
done

# Runs the program under a limit of the shell's. A file that outgrows its limit kills it, unless that signal is ignored,
# which is as a full disk is.
program=$QIANLI
limited() {
    (
        # shellcheck disable=SC2086 # A flag and its number.
        ulimit $limit
        [ "$on_overflow" = die ] || trap '' XFSZ
        exec "$program" "$@"
    )
}
QIANLI=limited

limit="-v 4000000" on_overflow=die
jq '.accessors[0] = {componentType: 5126, type: "VEC3", count: 700000000} | .meshes[0].primitives = [{attributes: {POSITION: 0}}]' card.gltf >huge.gltf
expect 1 info huge.gltf
says stderr huge.gltf "accessors[0].count" limit
truncate -s 3G huge.gltf
expect 1 info huge.gltf
says stderr huge.gltf "the limit is 1073741824"

# None of these would fit, so each must be refused before it is read, parsed or placed.
limit="-v 1000000"
mv huge.gltf huge.glb
expect 1 info huge.glb
says stderr huge.glb "1 GiB for JSON"
truncate -s 1G zeros.glb
expect 1 info zeros.glb
says stderr zeros.glb "starts with zeros"
printf 'glTF\2\0\0\0\0\0\0\360' >huge.glb
truncate -s 3G huge.glb
expect 1 info huge.glb
says stderr huge.glb "is cut off"
truncate -s 3G huge.bin
jq '.buffers[0] = {uri: "huge.bin", byteLength: 4000000000}' card.gltf >huge.gltf
expect 1 info huge.gltf
says stderr huge.gltf "cut off after 3221225472 bytes"
{
    printf '%s' '{"a": "\"", "b": "\\", "extras": ['
    yes '{},' | head -n 6000000
} >huge.gltf
expect 1 info huge.gltf
says stderr huge.gltf "so many values"
jq -c '.meshes[0].primitives |= [.[0] + (range(4000) | {})] | .nodes = [range(4000) | {mesh: 0}] | del(.scene, .scenes)' card.gltf >huge.gltf
expect 1 info huge.gltf
says stderr huge.gltf "nodes[" limit

# A pack is written as a picture and a cache entry are, and needs no device, whose driver writes files of its own.
limit="-f 1" on_overflow=fail
echo precious >kept.qlpack
expect 1 pack card.gltf -o kept.qlpack
says stderr kept.qlpack "cannot write"
leaves_no .part
on_overflow=die
expect 153 pack card.gltf -o kept.qlpack
says kept.qlpack precious
rm kept.qlpack.*.part

# The frames of an earlier run outlast one that fails.
QIANLI=$program
echo precious >frame1.pfm
mkdir frame3.pfm
expect 1 render card.gltf -o frame%d.pfm --frames 1:4 --size 32x32 --aov depth
says frame1.pfm precious
leaves_no frame2
rmdir frame3.pfm
expect 0 render card.gltf -o frame%d.pfm --frames 1:2 --size 32x32 --aov depth
pixel_is frame1.pfm 16 16 0.001 4
leaves_no .earlier
