#!/bin/sh
# Help, and wrong usage: exit status 2, a message that names the fault, and no output.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

expect 0 --version
says stdout "qianli 0."
expect 0 --help
says stdout "qianli render" "qianli bench" "qianli info" "qianli devices" "qianli settings" demo:town demo:field-10k
expect 0 render --help
says stdout --aov --size --set
expect 0 settings
says stdout raster.mode=auto compute sky.color

expect 0 devices
says stdout "(default)"

# From here on no driver can be found, so a status of 2 shows that the fault was found before any device was started.
export VK_DRIVER_FILES="$PWD/none.json" VK_ICD_FILENAMES="$PWD/none.json"
expect 1 devices
expect 1 render card.gltf -o out.png

# refused TEXT ARGUMENTS...
refused() {
    message=$1
    shift
    expect 2 "$@"
    says stderr "$message"
    leaves_no out.
}

refused "qianli render"
refused paint paint card.gltf
refused scene render -o out.png
refused "-o FILE" render card.gltf
refused "too many" render card.gltf card.gltf -o out.png
refused --colour render card.gltf -o out.png --colour red
refused --turn-sun render card.gltf -o out.png --turn-sun
refused "needs a value" render card.gltf -o out.png --size
refused .pfm render card.gltf -o out.gif
refused "no folder absent" render card.gltf -o absent/out.png
refused "no folder absent" render card.gltf -o out.png --stats absent/stats.json
refused "scene itself" render card.gltf -o out.png --stats ./card.gltf
refused demo:city render demo:city -o out.png
refused raster.mode render card.gltf -o out.png --set rastr.mode=compute
refused hardware render card.gltf -o out.png --set raster.mode=quick
refused KEY=VALUE render card.gltf -o out.png --set raster.mode
refused velocity render card.gltf -o out.png --aov speed
refused "same point" render card.gltf -o out.png --eye 1,2,3 --target 1,2,3
refused %04d render card.gltf -o out.png --frames 1:3
refused %04d render card.gltf -o out.%s%n.png --frames 1:3
refused FIRST:LAST render card.gltf -o out.%04d.png --frames 3:1
refused .png bench card.gltf -o out.exr
refused demo bench card.gltf --turn-sun
refused --frames bench card.gltf --frames 0

for size in 0x32 32x0 32 32x 32x32x32 -32x32 32.5x32 16385x1 wide; do
    refused WxH render card.gltf -o out.png --size "$size"
done
for point in 1,2 1,2,3,4 1,2,nan 1,2,1e999 "1 2 3"; do
    refused X,Y,Z render card.gltf -o out.png --eye "$point"
done
refused --fov render card.gltf -o out.png --fov 180
refused --fps render card.gltf -o out.png --fps 0

expect 0 info card.gltf
says stdout "far" "near" "-1,-0.5,0 to 1,1,0"
expect 0 info card.gltf --json
json_has stdout '.triangles == 2 and .bounds.max == [1, 1, 0] and [.cameras[].name] == ["far", "near"]'
