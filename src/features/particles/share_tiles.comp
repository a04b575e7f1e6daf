#version 460
// Gives each tile room for its list. One that gets none is empty, until the lists have grown.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(sprite_bins);

void main()
{
    uvec3 place = gl_GlobalInvocationID;
    if (any(greaterThanEqual(place.xy, params.tile_counts)))
        return;

    uint tile = (place.z * params.tile_counts.y + place.y) * params.tile_counts.x + place.x;
    uint count = params.tiles.at[tile].x;
    if (count == 0)
        return;

    uint64_t first = atomicAdd(params.census.at[0].wanted, uint64_t(count));
    uint64_t capacity = params.census.at[0].capacity;
    params.tiles.at[tile] = first + count <= capacity ? uvec2(count, first) : uvec2(0, capacity);
}
