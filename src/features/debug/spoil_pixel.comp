#version 460
// Writes one value to one pixel of each view.
#include "gpu/prelude.glsl"

#include "features/debug/debug_shared.h"

layout(local_size_x = 1) in;
PARAMETERS(spoil_pixel_params);

void main()
{
    imageStore(images[params.color], ivec3(params.pixel, gl_WorkGroupID.z),
               vec4(vec3(uintBitsToFloat(params.bits)), 1));
}
