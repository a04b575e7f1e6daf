#version 460
// Gives each tile the longest blur of any tile that can reach it.
#include "gpu/prelude.glsl"

#include "features/lens/picture.glsl"

PARAMETERS(spread_params);

void main()
{
    ivec3 tile = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(tile.xy, params.size)))
        return;

    vec2 longest = vec2(0);
    for (int y = -params.reach_tiles; y <= params.reach_tiles; y++) {
        for (int x = -params.reach_tiles; x <= params.reach_tiles; x++) {
            vec2 blur_px = texelFetch(textures[params.tiles], texel_within(tile.xy + ivec2(x, y), params.size), 0).xy;
            vec2 gap_px = max(abs(vec2(x, y)) - 1, 0) * LENS_TILE_PX;
            bool reaches =
                params.is_round != 0 ? blur_px.x >= length(gap_px) : all(greaterThanEqual(abs(blur_px), gap_px));
            longest = reaches && dot(blur_px, blur_px) > dot(longest, longest) ? blur_px : longest;
        }
    }
    imageStore(images[params.result], tile, longest.xyxy);
}
