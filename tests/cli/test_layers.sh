#!/bin/sh
# scripts/check-layers passes a sound tree, and finds each kind of fault.
# shellcheck source=tests/cli/support.sh
. "$(dirname "$0")/support.sh"

# layers STATUS FILE LINE: checks a small tree in which FILE holds LINE.
layers() {
    rm -rf tree
    mkdir -p tree/src/gpu "tree/$(dirname "$2")"
    echo 'VkDevice device;' >tree/src/gpu/internal.h
    echo "$3" >"tree/$2"
    "$here/../../scripts/check-layers" tree >stdout
    status=$?
    [ $status -eq "$1" ] || fail "$2 with $3: exit status $status, not $1: $(cat stdout)"
}

layers 0 src/features/sky/sky.c '#include "base/error.h"'
layers 0 src/features/sky/sky.comp '#include "features/sky/sky_shared.h"'
layers 0 src/frame/frame.c '#include "features/sky/sky.h" // Not VkImage.'
layers 0 apps/cli/main.c '#include <qianli/qianli.h>'

layers 1 src/base/error.c '#include "gpu/gpu.h"'
layers 1 src/shading/brdf.glsl '#include "scene/scene_shared.h"'
layers 1 src/features/sky/sky.comp '#include "features/fog/fog.glsl"'
layers 1 src/features/sky/sky.c '#include "sky.h"'
layers 1 src/graph/graph.c 'vkCmdDispatch(commands, 1, 1, 1);'
layers 1 src/graph/graph.c '#include "gpu/internal.h"'
layers 1 src/extras/extra.c 'int extra;'
layers 1 apps/cli/main.c '#include "base/error.h"'
