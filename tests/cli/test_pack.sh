#!/bin/sh
# qianli pack, and the scales that a model can be loaded with.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

draws() {
    expect 0 render "$@" --size 32x32 --set still.samples=1 --set sky.mode=color --set sky.color=0,0,0
}

# A model with a file beside it.
mkdir source
expect 0 render card.gltf -o "source/a skin.png" --size 512x512 --set still.samples=1 --set gi.mode=off
jq '.images = [{uri: "a%20skin.png"}] | .textures = [{source: 0}] | .materials[0].emissiveTexture = {index: 0}' \
    card.gltf >source/card.gltf
draws source/card.gltf -o compressed.pfm --compress on
draws source/card.gltf -o exact.pfm --compress off
expect 0 pack source/card.gltf -o plain.qlpack --compress off
expect 0 pack plain.qlpack -o card.qlpack
rm "source/a skin.png"
expect 1 pack source/card.gltf -o holed.qlpack
says stderr skin.png
leaves_no holed
rm -r source

# The pack alone gives the same picture, and imports nothing: that would leave an entry in the cache.
draws card.qlpack -o packed.pfm
cmp -s packed.pfm compressed.pfm || fail "the pack's picture differs"
expect 0 info card.qlpack --json --cache fresh
json_has stdout '.texture_bytes < 200000 and .cameras[1].name == "near"'
leaves_no fresh
draws card.qlpack -o packed.pfm --compress off
cmp -s packed.pfm exact.pfm || fail "the pack's picture differs with no compression"

# An earlier Qianli's pack opens whole, and can be packed again in place.
cp "$here/card-version-1.qlpack" old.qlpack
draws old.qlpack -o old.pfm
says stderr "pack it again"
pixel_is old.pfm 16 12 0.01 1 0 0.25
expect 0 pack old.qlpack -o old.qlpack
draws old.qlpack -o new.pfm
grep -q "pack it again" stderr && fail "a new pack was taken for an old one"
cmp -s old.pfm new.pfm || fail "packing again changed the picture"

# Damage anywhere is found.
size=$(wc -c <card.qlpack)
for at in 11 100 4000 $((size - 3000)) $((size - 60)) $((size - 24)); do
    cp card.qlpack bad.qlpack
    printf XY | dd of=bad.qlpack bs=1 seek=$at conv=notrunc 2>/dev/null
    expect 1 info bad.qlpack
    says stderr bad.qlpack damaged
done
head -c $((size - 1)) card.qlpack >bad.qlpack
expect 1 info bad.qlpack
says stderr "cut off"
cp card.qlpack bad.qlpack
printf '\002' | dd of=bad.qlpack bs=1 seek=12 conv=notrunc 2>/dev/null
expect 1 info bad.qlpack
says stderr "version 2"
cp card.gltf bad.qlpack
expect 1 info bad.qlpack
says stderr "not a pack"

# A failure leaves what was there.
cp card.qlpack kept
echo '{' >broken.gltf
expect 1 pack broken.gltf -o card.qlpack
cmp -s kept card.qlpack || fail "a failed pack replaced a good one"
leaves_no .part
expect 2 pack card.gltf -o card.gltf
cmp -s card.gltf "$here/card.gltf" || fail "the pack replaced its source"
expect 1 pack card.gltf -o nowhere/card.qlpack
expect 2 pack card.gltf
expect 2 pack demo:town -o town.qlpack

expect 0 info card.gltf
says stdout "too dim" "--emission-scale 25000"
draws card.gltf -o scaled.pfm --emission-scale 8
pixel_is scaled.pfm 16 12 0.05 8 4 2
grep -q "too dim" stderr && fail "emission that was chosen was called too dim"
expect 2 render card.gltf -o scaled.pfm --light-scale -1
