#!/bin/sh
# Several outputs of one frame, labels, batches and their generator.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

quick="--size 32x32 --preset low --set sky.mode=color --device cpu"

# shellcheck disable=SC2086 # The options are meant to be split.
render() {
    expect 0 render card.gltf $quick "$@"
}

# shellcheck disable=SC2086
batch() {
    wanted=$1
    shift
    expect "$wanted" batch $quick "$@"
}

same() {
    cmp -s "$1" "$2" || fail "$last_command: $1 differs from $2"
}

# ffmpeg reads the layers and the alpha. A float of 1 is 0x3f800000.
first_bytes_at_middle() {
    ffmpeg -nostdin -loglevel error "$@" -f rawvideo - | od -An -tx4 -j $((4 * (10 * 32 + 16))) -N4 | tr -d ' '
}

render -o all.exr --aov color,depth,id --also color=card.png --transparent --labels card.json --class 'a "card"'
[ "$(first_bytes_at_middle -layer id -i all.exr)" = 3f800000 ] || fail "the id layer is wrong"
says all.exr depth.Z
[ "$(first_bytes_at_middle -i card.png -pix_fmt argb | cut -c7-)" = ff ] || fail "the card is not opaque"
[ "$(ffmpeg -nostdin -loglevel error -i card.png -pix_fmt argb -f rawvideo - | od -An -tx1 -N1)" = " 00" ] || fail "the sky is not clear"
json_has card.json '.ids == [.ids[0]] and (.ids[0] | .pixels == 192 and .box_2d == [8, 8, 24, 20] and (.file | endswith("/card.gltf")))'
json_has card.json '.ids[0].class == "a \"card\"" and .picture == "all.exr"'
# shellcheck disable=SC2016 # The dollars are jq's.
json_has card.json '.camera.pixel_from_world as $rows | .ids[0].box_3d.corners | [.[0], .[7]] |
    map(. as $p | $rows | map(.[0] * $p[0] + .[1] * $p[1] + .[2] * $p[2] + .[3]) | [.[0] / .[2], .[1] / .[2]] | map(. * 10 | round))
    == [[80, 200], [240, 80]]'
render -o fit.pfm --aov depth --fit 5 --labels fit.json
json_has fit.json '.ids[0].box_3d.max | map(. * 100 | round) == [200, 150, 0]'

expect 2 render card.gltf -o a.png --aov color,depth
says stderr "only an .exr"
expect 2 render card.gltf -o a.png --also depth=./a.png
says stderr twice
expect 2 render card.gltf -o a.png --labels level.world.json

# As Notepad saves it. Lines 1, 2 and 4 are drawn together.
mkdir set
printf '\357\273\277' >set/jobs.jsonl
sed 's/$/\r/' >>set/jobs.jsonl <<'END'
{"scene": "../card.gltf", "output": "out/1.png", "also": {"depth": "out/1.pfm"}}
{"scene": "../card.gltf", "output": "out/2.png", "also": {"depth": "out/2.pfm"}, "eye": [1, 0, 3], "fov": 50}

{"scene": "../card.gltf", "output": "out/4.png", "also": {"depth": "out/4.pfm"}, "eye": "0,0,2", "target": [0, 0, 0]}
{"scene": "missing.glb", "output": "out/5.png"}
{"scene": "../card.gltf", "output": "out/6.png", "camera": "nobody"}
{"scene": "../card.gltf", "output": "out/7.png", "labels": "out/7.json", "set": {"sky.color": [0, 9, 0]}}
{"scene": "../card.gltf", "output": "./out/1.png"}
{"scene": "../card.gltf", "outptu": "out/9.png"}
{"scene": "../card.gltf",
{"world": {"objects": [{"model": "../card.gltf", "name": "a", "extras": {"class": 7}}, {"model": "../card.gltf", "position": [3, 0, 0]}]}, "output": "out/11.png", "labels": "out/11.json"}
{"world": {"objects": [{"model": "../card.gltf"}, {"model": "gone.glb"}]}, "output": "out/12.png", "labels": "out/12.json"}
{"world": {"objects": [{"model": "../card.gltf", "postion": [0, 0, 0]}]}, "output": "out/13.png"}
END
batch 1 set/jobs.jsonl
says stdout "5 drawn, 0 already there, 7 failed"
says stderr "jobs.jsonl:5: set/missing.glb" jsonl:6: "8: set/./out/1.png is also an output of line 1" outptu "jsonl:10: column" \
    "jsonl:12:" 'nearest is "position"'
[ "$(cd set/out && echo .[!.]* *)" = ".[!.]* 1.pfm 1.png 11.json 11.png 2.pfm 2.png 4.pfm 4.png 7.json 7.png" ] || fail "it left $(ls -A set/out)"
json_has set/out/11.json '.ids | map([.name, .class, .box_3d.max[0]]) == [["a", 7, 1], ["", null, 4]]'

render -o 2.png --also depth=2.pfm --eye 1,0,3 --fov 50
same 2.png set/out/2.png
same 2.pfm set/out/2.pfm
render -o 7.png --set sky.color=0,9,0
same 7.png set/out/7.png

# The second line looks at where its camera is. The lines that are drawn with it do not fail with it.
jq -nc '[0, 4, 1][] | {scene: "card.gltf", output: "aimed-\(.).pfm", aov: "depth", target: [0, 0, .]}' >aimed.jsonl
batch 1 aimed.jsonl
says stdout "2 drawn, 0 already there, 1 failed"
says stderr "aimed.jsonl:2: card.gltf: the eye and the target are the same point"
pixel_is aimed-1.pfm 16 16 0.001 4

# A picture whose labels cannot be written does not appear, and the old one stays.
echo precious >old.png
ln -s /dev/full full.json
echo '{"scene": "card.gltf", "output": "old.png", "labels": "full.json"}' >full.jsonl
batch 1 full.jsonl
says stderr "full.jsonl:1: full.json"
says old.png precious
leaves_no .part

iconv -t UTF-16 full.jsonl >wide.jsonl
batch 1 wide.jsonl
says stderr UTF-16
if ! "$QIANLI" devices | grep -qiE 'discrete|integrated|virtual'; then
    expect 1 batch full.jsonl
    says stderr "--device cpu"
fi

mkdir -p models/cards
# shellcheck disable=SC2016 # It is a name.
jq '.materials[].doubleSided = true' card.gltf >'models/cards/$(one) 100%d.GLTF'
cp card.gltf models/two.gltf
echo junk >models/._two.gltf
expect 0 jobs models -o a/jobs.jsonl --views 3 --size 16x16 --aov depth,id
expect 0 jobs models -o b/jobs.jsonl --views 3 --size 16x16 --aov depth,id
same a/jobs.jsonl b/jobs.jsonl
expect 0 jobs models -o other.jsonl --views 3 --size 16x16 --aov depth,id --seed 1
cmp -s other.jsonl a/jobs.jsonl && fail "the seed changes nothing"
expect 1 jobs set/out -o none.jsonl
leaves_no none

batch 0 a/jobs.jsonl
says stdout "6 drawn"
json_has a/cards/*.views/0000.json '.width == 16 and .ids[0].class == "cards"'
batch 0 b/jobs.jsonl --shard 1/3
says stdout "2 drawn"
batch 0 b/jobs.jsonl --resume
says stdout "4 drawn, 2 already there"
diff -r a b >/dev/null || fail "a shard and a resumed batch differ from a single run"
