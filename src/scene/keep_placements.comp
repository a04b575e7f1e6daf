#version 460
// Keeps where the instances that are about to move were, for their velocity.
#include "gpu/prelude.glsl"

#include "scene/scene_shared.h"

layout(local_size_x = 256) in;
PARAMETERS(keep_placements_params);

// clang-format off
layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer kept_placements { gpu_placement at[]; };
// clang-format on

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index < params.count)
        kept_placements(params.motions).at[index] = params.instances.at[params.movers.at[index]].placement;
}
