#version 460
// Builds the depth pyramid of each tile of the visibility buffer. A thread takes 8 x 8 pixels to one texel on its own,
// and one thread then finishes the tile. Variant 1 enlarges a rehearsal's buffer.
#include "gpu/prelude.glsl"

#include "features/geometry/pyramid.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(pyramid_params);

shared uint eighths[8][8];

// Pixels past the edge repeat the last, and so change nothing.
uint drawn_depth(uvec2 pixel, uvec2 size)
{
    pixel = min(pixel, size - 1);
    return params.pixels.at[(gl_WorkGroupID.z * size.y + pixel.y) * size.x + pixel.x].y;
}

// The depth drawn nearest to a place, pushed back by what a coarse or slanted surface may stand before the true one. A
// surface that seemed to hide itself would leave a hole in the first phase's depth.
uint rehearsed_depth(vec2 place_px)
{
    const float slack_px = 1;
    gpu_view drawn = params.drawn_views.at[gl_WorkGroupID.z];
    float scale = drawn.focal_px / params.views.at[gl_WorkGroupID.z].focal_px;
    uint depth = drawn_depth(uvec2(max((place_px - vec2(params.size) / 2) * scale + drawn.axis_px, 0)), drawn.size);
    if (depth == 0)
        return 0;

    float distance_m = distance_from_depth(drawn, uintBitsToFloat(depth));
    distance_m += slack_px * view_spread(drawn, distance_m) / drawn.focal_px;
    return floatBitsToUint(max(depth_from_distance(drawn, distance_m), 0));
}

// The farthest depth in a square of 2 x 2 pixels, or of 2 x 2 eighths of the tile.
uint farthest_of_four(uvec2 first, bool is_first)
{
    if (is_first && variant != 0)
        return rehearsed_depth(first + 1);

    uint farthest = ~0u;
    [[unroll]] for (uint i = 0; i < 4; i++)
    {
        uvec2 one = first + uvec2(i % 2, i / 2);
        farthest = min(farthest, is_first ? drawn_depth(one, params.size) : eighths[one.y % 8][one.x % 8]);
    }
    return farthest;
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
            uint of_two = farthest_of_four(8 * corner + 2 * two, is_first);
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
