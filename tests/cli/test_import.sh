#!/bin/sh
# The cache and compression options.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

entries() {
    find "$1" -name 'import.*.qlcache' | wc -l
}

# The card's own picture becomes the texture of another.
expect 0 render card.gltf -o skin.png --size 512x512 --set still.samples=1
jq '.images = [{uri: "skin.png"}] | .textures = [{source: 0}] | .materials[0].emissiveTexture = {index: 0}' \
    card.gltf >skinned.gltf

export XDG_CACHE_HOME="$work/home"
expect 0 info skinned.gltf --json --no-cache
json_has stdout '.texture_bytes > 1000000'
leaves_no home
expect 0 info skinned.gltf --json --cache moved --compress on
json_has stdout '.texture_bytes < 200000'
leaves_no home
[ "$(entries moved)" -eq 1 ] || fail "--cache did not hold the import"

# Several processes at once agree, and leave one whole entry.
for run in 1 2 3 4; do
    "$QIANLI" info skinned.gltf >info$run 2>errors$run &
done
wait
for run in 2 3 4; do
    cmp -s info1 info$run || fail "run $run differs: $(cat errors$run)"
done
leaves_no .part
[ "$(entries home/qianli)" -eq 1 ] || fail "the default cache does not hold one import"

# An entry that is used is not written again, and a damaged one is.
entry=$(find home/qianli -name 'import.*')
ln "$entry" twin
expect 0 info skinned.gltf
[ -n "$(find twin -links 2)" ] || fail "a whole entry was made again"
echo damage >>twin
expect 0 info skinned.gltf
cmp -s info1 stdout || fail "a damaged entry changed the result"
[ -n "$(find twin -links 1)" ] || fail "a damaged entry was kept"

expect 0 info card.gltf --cache-limit 1
[ "$(entries home/qianli)" -eq 0 ] || fail "--cache-limit left a larger cache"

expect 2 info card.gltf --cache-limit 0
expect 2 info card.gltf --compress maybe
says stderr 'auto|on|off'
