#version 460
// Empties the target layers of shadow views, however many images they lie in.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main()
{
    target to = target_of(gl_WorkGroupID.z);
    uvec2 first = uvec2(gl_GlobalInvocationID.x,
                        gl_WorkGroupID.y * gl_WorkGroupSize.y * CLEAR_ROWS_PER_THREAD + gl_LocalInvocationID.y);
    [[unroll]] for (uint i = 0; i < CLEAR_ROWS_PER_THREAD; i++)
    {
        uvec2 pixel = first + uvec2(0, i * gl_WorkGroupSize.y);
        if (all(lessThan(pixel, params.size)))
            target_replace(to, ivec2(pixel), 0, 0);
    }
}
