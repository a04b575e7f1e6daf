#version 460
// Builds the depth pyramid of each tile of the visibility buffer. A thread takes 8 x 8 pixels to one texel on its own,
// and one thread then finishes the tile.
#include "gpu/prelude.glsl"

#include "features/geometry/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(pyramid_params);

shared uint eighths[8][8];

// Pixels past the edge repeat the last, and so change nothing.
uint depth_at(uvec2 pixel)
{
    pixel = min(pixel, params.size - 1);
    return params.pixels.at[(gl_WorkGroupID.z * params.size.y + pixel.y) * params.size.x + pixel.x].y;
}

// Takes 8 x 8 depths to one, and stores the three levels on the way. `corner` counts such squares.
uint reduce(uvec2 corner, bool is_first)
{
    uint_pointer pyramid = params.occluders.at[gl_WorkGroupID.z].pyramid;
    uint level = is_first ? 0 : 3;
    uint of_eight = ~0u;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        uvec2 four = uvec2(i % 2, i / 2);
        uint of_four = ~0u;
        [[unroll]] for (uint j = 0; j < 4; j++)
        {
            uvec2 two = 2 * four + uvec2(j % 2, j / 2);
            uint of_two = ~0u;
            [[unroll]] for (uint k = 0; k < 4; k++)
            {
                uvec2 one = 2 * two + uvec2(k % 2, k / 2);
                of_two = min(of_two, is_first ? depth_at(8 * corner + one) : eighths[one.y][one.x]);
            }
            pyramid.at[pyramid_place(params.size, level, 4 * corner + two)] = of_two;
            of_four = min(of_four, of_two);
        }
        pyramid.at[pyramid_place(params.size, level + 1, 2 * corner + four)] = of_four;
        of_eight = min(of_eight, of_four);
    }
    pyramid.at[pyramid_place(params.size, level + 2, corner)] = of_eight;
    return of_eight;
}

void main()
{
    eighths[gl_LocalInvocationID.y][gl_LocalInvocationID.x] = reduce(gl_GlobalInvocationID.xy, true);
    barrier();
    if (gl_LocalInvocationIndex == 0)
        reduce(gl_WorkGroupID.xy, false);
}
