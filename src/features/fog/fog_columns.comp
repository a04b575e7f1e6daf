#version 460
// Finds the farthest pixel in each column of froxels, and among the nine round it.
#include "gpu/prelude.glsl"

#include "features/fog/columns.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main()
{
    ivec3 column = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(column.xy, params.size)))
        return;

    int side = int(params.column_px / AIR_TILE_PX);
    ivec2 last = textureSize(uint_textures[params.tiles], 0).xy - 1;
    ivec2 middle = 2 * column.xy * side + side - 1;
    uvec2 best = uvec2(~0u), pixels = uvec2(0);
    for (int i = 0; i < 9 * side * side; i++) {
        ivec2 tile = clamp((column.xy - 1) * side + ivec2(i % (3 * side), i / (3 * side)), ivec2(0), last);
        uint bits = texelFetch(uint_textures[params.tiles], ivec3(tile, column.z), 0).x;
        uint place = bits & AIR_TILE_PLACES;
        uvec2 pixel = tile * AIR_TILE_PX + uvec2(place % AIR_TILE_PX, place / AIR_TILE_PX);

        // Of those that see the sky, the nearest to the middle wins.
        ivec2 apart = abs(2 * tile - middle);
        uint rank = bits & ~AIR_TILE_PLACES | min(apart.x + apart.y, AIR_TILE_PLACES);
        bvec2 wins = bvec2(tile / side == column.xy && rank < best.x, rank < best.y);
        best = mix(best, uvec2(rank), wins);
        pixels = mix(pixels, uvec2(pixel.x | pixel.y << 16), wins);
    }
    imageStore(uint_images[params.result], column, uvec4(pixels, 0, 0));
}
