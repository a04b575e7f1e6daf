#version 460
// One group a tile: its longest streak, and each pixel's reach and distance in one texel.
#include "gpu/prelude.glsl"

#include "features/lens/streak.glsl"

shared uint winner; // A length in the high bits, and its thread in the low.

void main()
{
    gpu_view view = params.picture.views.at[gl_WorkGroupID.z];
    winner = 0;
    vec2 longest = vec2(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        ivec2 pixel = ivec2(gl_WorkGroupID.xy * LENS_TILE_PX + gl_LocalInvocationID.xy) + 8 * ivec2(i % 2, i / 2);
        vec2 reach_px = streak_px(view, pixel);
        float stops_away = -log2(max(depth_at(params.picture, view, pixel), 1e-12));
        longest = dot(reach_px, reach_px) > dot(longest, longest) ? reach_px : longest;
        imageStore(images[params.streaks], ivec3(pixel, gl_WorkGroupID.z), vec4(length(reach_px), stops_away, 0, 0));
    }

    uint bid = uint(length(longest) * 256) << 6 | gl_LocalInvocationIndex;
    barrier();
    atomicMax(winner, bid);
    barrier();
    if (winner == bid)
        imageStore(images[params.tiles], ivec3(gl_WorkGroupID), longest.xyxy);
}
