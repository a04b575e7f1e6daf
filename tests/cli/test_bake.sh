#!/bin/sh
# qianli bake: where it writes, its shards, and a render that finds the bake or finds it stale.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

cp "$here/../gpu/version-1/mat.gltf" .
quick="--device cpu --set sky.mode=color --set bake.paths=4 --set bake.texel_m=1"
baked="$quick --size 8x8 --preset low --set gi.mode=baked --eye 0,1,0.1 --target 0,0,0 -o out.pfm"

# shellcheck disable=SC2086 # Each holds several arguments.
{
    expect 2 bake mat.gltf $quick --name ../day
    says stderr "../day"

    # A place that cannot be written is found before any region is baked.
    mkdir -p blocked/default.qlset
    expect 1 bake mat.gltf $quick -o blocked
    says stderr "default.qlset: cannot write"
    leaves_no .qlregion

    expect 0 bake mat.gltf $quick --set sky.color=3,2,1 --shard 1/2
    says stdout "yet to write 1"
    [ "$(stat -c %a mat.qlbake)" = "$(stat -c %a blocked)" ] || fail "the bake's folder does not follow the umask"
    expect 0 bake mat.gltf $quick --set sky.color=3,2,1 --shard 0/2
    says stderr "100%"
    expect 0 bake mat.gltf $quick --set sky.color=3,2,1 --resume
    says stdout "mat.qlbake: baked 0 and kept 1"

    expect 0 render mat.gltf $baked --set sky.color=3,2,1 --set bake.stale=fail
    pixel_is out.pfm 4 4 0.03 3 2 1

    sed -i 's/"mesh": 0/"mesh": 0, "translation": [0, 0, 0.5]/' mat.gltf
    expect 0 render mat.gltf $baked --set sky.color=3,2,1 --set bake.stale=keep
    says stderr "warning" "stale" '"Mat" of mat.gltf'
}
