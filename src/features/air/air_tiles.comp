#version 460
// Finds the farthest and the nearest depth in each square of the picture.
#include "gpu/prelude.glsl"

#include "features/air/air_pass_shared.h"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(air_tiles_params);

void main()
{
    uvec3 tile = gl_GlobalInvocationID;
    if (any(greaterThanEqual(tile.xy * AIR_TILE_PX, params.size)))
        return;

    uvec2 depths = uvec2(~0u, 0);
    [[unroll]] for (uint i = 0; i <= AIR_TILE_PLACES; i++)
    {
        uvec2 pixel = min(tile.xy * AIR_TILE_PX + uvec2(i % AIR_TILE_PX, i / AIR_TILE_PX), params.size - 1);
        uint bits = floatBitsToUint(texelFetch(textures[params.depth], ivec3(pixel, tile.z), 0).x);
        bits = bits & ~AIR_TILE_PLACES | i;
        depths = uvec2(min(depths.x, bits), max(depths.y, bits));
    }
    imageStore(uint_images[params.result], ivec3(tile), uvec4(depths, 0, 0));
}
