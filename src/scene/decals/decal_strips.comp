#version 460
// Fills the decals' masks. A group takes one word, in some of the strips of one axis.
#include "gpu/prelude.glsl"

#include "scene/decals/decals_shared.h"
#include "shading/strips.glsl"

layout(local_size_x = DECAL_STRIP_THREADS) in;
PARAMETERS(gpu_decals);

shared uint spans[32];

void main()
{
    uint word = gl_WorkGroupID.y;
    uint axis = gl_WorkGroupID.z;
    uint place = 32 * word + gl_LocalInvocationIndex;
    if (gl_LocalInvocationIndex < 32)
        spans[gl_LocalInvocationIndex] = place < params.count ? params.laid.at[place].spans[axis] : 0;
    barrier();

    uint strip = gl_GlobalInvocationID.x;
    uint mask = 0;
    for (uint bit = 0; bit < 32; bit++)
        mask |= (strip - spans[bit]) % DECAL_STRIPS < spans[bit] >> 16 ? 1u << bit : 0;
    if (mask != 0)
        STORE_IN_STRIP(params, axis * DECAL_STRIPS + strip, word, mask);
}
