#version 460
// Builds the pyramid of nearest depths, a group to each block. Depths are positive, so their bits compare as they do.
#include "gpu/prelude.glsl"

#include "features/reflections/reflections_shared.h"

#include "features/reflections/nearest.glsl"

const uint SIDE = NEAREST_BLOCK_PX / 4;

layout(local_size_x = SIDE, local_size_y = SIDE) in;
PARAMETERS(reflection_params);

shared uint depths[SIDE][SIDE];

uint keep(uvec2 size, uint level, uvec2 cell, uint depth)
{
    params.pyramid.at[nearest_place(size, gl_WorkGroupID.z, level, cell)] = depth;
    return depth;
}

uint reduce_pixels(uvec2 size, uvec2 cell)
{
    uint nearest = 0;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        uvec2 pixel = 2 * cell + uvec2(i % 2, i / 2);
        float depth = texelFetch(textures[params.depth], ivec3(min(pixel, size - 1), gl_WorkGroupID.z), 0).x;
        nearest = max(nearest, keep(size, 0, pixel, floatBitsToUint(depth)));
    }
    return keep(size, 1, cell, nearest);
}

void main()
{
    uvec2 size = params.views.at[gl_WorkGroupID.z].size;
    uvec2 cell = gl_GlobalInvocationID.xy;
    uvec2 own = gl_LocalInvocationID.xy;
    uint nearest = 0;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        nearest = max(nearest, reduce_pixels(size, 2 * cell + uvec2(i % 2, i / 2)));
    }
    depths[own.y][own.x] = keep(size, 2, cell, nearest);

    // The thread at each square's corner takes in the other three quarters.
    for (uint level = 3, apart = 1; level < NEAREST_LEVELS; level++, apart *= 2) {
        barrier();
        if (((own.x | own.y) & 2 * apart - 1) == 0) {
            uvec2 far = own + apart;
            nearest = max(max(nearest, depths[own.y][far.x]), max(depths[far.y][own.x], depths[far.y][far.x]));
            depths[own.y][own.x] = keep(size, level, cell >> level - 2, nearest);
        }
    }
}
