#!/bin/sh
# Bad files: exit status 1, a message that names the file and the cause, and no output.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# fails FILE CAUSE
fails() {
    expect 1 render "$1" -o out.png --stats out.json --size 32x32
    says stderr "$1" "$2"
    leaves_no out.
    expect 1 info "$1"
    says stderr "$1" "$2"
}

fails absent.glb "no such file"

head -c 300 card.gltf >short.gltf
fails short.gltf JSON

# A header that promises 1,000 bytes, and then ends.
printf 'glTF\002\000\000\000\350\003\000\000\320\003\000\000JSON{"asset"' >short.glb
fails short.glb "cut"

sed 's/"count": 6/"count": 600/' card.gltf >overrun.gltf
fails overrun.gltf accessor

sed 's/"material": 0/"material": 7/' card.gltf >dangling.gltf
fails dangling.gltf material

expect 1 render card.gltf -o out.png --camera side
says stderr card.gltf side
expect 1 render card.gltf -o out.png --set sky.panorama=absent.hdr
says stderr absent.hdr
leaves_no out.

echo precious >kept.png
expect 1 render short.glb -o kept.png
says kept.png precious

# The third frame cannot be written, so the first two are taken back.
mkdir frame3.png
expect 1 render card.gltf -o frame%d.png --frames 1:4 --size 32x32 --aov depth
says stderr frame3.png
rmdir frame3.png
leaves_no frame
