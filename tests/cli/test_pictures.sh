#!/bin/sh
# Each kind of picture and file, the cameras, sequences and --stats.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# With a black sky, the card shows only its own glow.
render() {
    expect 0 render card.gltf --size 32x32 --set sky.mode=color --set sky.color=0,0,0 --set still.samples=2 "$@"
}

for file in color.pfm color.exr; do
    render -o $file
    pixel_is $file 16 10 0.01 1 0.5 0.25
    pixel_is $file 16 22 0 0 0 0
done

render -o color.png --stats stats.json --validate
pixel_has color.png 16 10 'r > g && g > b && b > 30'
pixel_has color.png 16 22 'r + g + b < 10'
json_has stats.json '.gpu_ms > 0 and .cpu_ms > 0 and .commands > 0 and .gpu_memory_mb > 0 and .triangles_drawn == 2'
json_has stats.json '(.passes | length) > 0 and all(.passes[]; .name != "" and .gpu_ms >= 0)'

render -o again.png
cmp color.png again.png || fail "the same command gave two pictures"

render -o color.jpg
# shellcheck disable=SC2046 # One word a channel.
pixel_is color.jpg 16 13 8 $("$PIXEL" color.png 16 13)

render -o depth.pfm --aov depth
pixel_is depth.pfm 8 8 0.001 4
pixel_is depth.pfm 23 19 0.001 4
pixel_is depth.pfm 23 20 0 0
render -o normal.pfm --aov normal
pixel_is normal.pfm 16 10 0.01 0 0 1
render -o albedo.exr --aov albedo
pixel_is albedo.exr 16 10 0.01 0.25 0.5 0.75
render -o id.pfm --aov id
pixel_is id.pfm 16 10 0 1
pixel_is id.pfm 16 22 0 0
render -o velocity.pfm --aov velocity
pixel_is velocity.pfm 16 10 0.001 0 0
render -o normal.png --aov normal
pixel_is normal.png 16 10 2 128 128 255

render -o near.pfm --aov depth --camera near
pixel_is near.pfm 16 16 0.001 3

# A clip backs the first camera away from 4 m to 6 m in a second. The buffer holds the times, and then the places.
jq '.buffers += [{byteLength: 32, uri: "data:;base64,AAAAAAAAgD8AAAAAAAAAAAAAgEAAAAAAAAAAAAAAwEA="}] |
    .bufferViews += [{buffer: 1, byteLength: 32}] |
    .accessors += [{bufferView: 1, componentType: 5126, count: 2, type: "SCALAR"},
                   {bufferView: 1, byteOffset: 8, componentType: 5126, count: 2, type: "VEC3"}] |
    .animations = [{samplers: [{input: 1, output: 2}], channels: [{sampler: 0, target: {node: 1, path: "translation"}}]}]' \
    card.gltf >dolly.gltf
expect 0 render dolly.gltf -o dolly-%d.pfm --size 32x32 --aov depth --frames 1:2 --fps 4
pixel_is dolly-1.pfm 16 16 0.001 4.5
pixel_is dolly-2.pfm 16 16 0.001 5
expect 0 render dolly.gltf -o dolly.pfm --size 32x32 --aov depth --time 0.5 --stream
pixel_is dolly.pfm 16 16 0.001 5
expect 0 render dolly.gltf -o dolly.pfm --size 32x32 --aov depth --time 0.5 --animation none
pixel_is dolly.pfm 16 16 0.001 4
expect 2 render card.gltf -o dolly.pfm --animation Walk
says stderr "qianli: card.gltf: the model has no animations"

# From 2 m with 90 degrees, the card again has 8 pixels a metre; the camera is 1 m to its right.
render -o placed.pfm --aov depth --eye 1,0,2 --target 1,0,0 --fov 90
pixel_is placed.pfm 15 8 0.001 2
pixel_is placed.pfm 16 8 0 0
pixel_is placed.pfm 15 7 0 0

# With no camera in the file, the whole card is in view.
sed 's/"nodes": \[0, 1, 2\]/"nodes": [0]/' card.gltf >bare.gltf
expect 0 render bare.gltf -o framed.pfm --size 32x32 --aov id
pixel_is framed.pfm 16 16 0 1
pixel_is framed.pfm 0 16 0 0
pixel_is framed.pfm 31 16 0 0

render -o '100%s-%04d-%n.pfm' --frames 9:10 --aov depth
pixel_is '100%s-0009-%n.pfm' 16 10 0.001 4
pixel_is '100%s-0010-%n.pfm' 16 10 0.001 4
leaves_no 0011
