#version 460
// Counts the sprites in each tile, and later lists them. A thread takes a small one, and a group a large one.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"
#include "shading/list.glsl"

layout(local_size_x = PARTICLE_THREADS) in;
PARAMETERS(sprite_bins);

const bool takes_large = (variant & BIN_LARGE) != 0;

void main()
{
    uint slot = list_group() * PARTICLE_THREADS + gl_LocalInvocationIndex;
    if (takes_large ? list_group() >= list_length(params.large) : slot >= params.slot_count)
        return;
    if (takes_large)
        slot = uint_pointer(params.large.at[0].items).at[list_group()];

    uvec4 box = params.boxes.at[slot];
    uvec2 first = uvec2(box.x & 0xffff, box.x >> 16) / SPRITE_TILE_PX;
    uvec2 size = uvec2(box.y & 0xffff, box.y >> 16) / SPRITE_TILE_PX - first + 1;
    if (box.x == NO_BOX || (!takes_large && size.x * size.y > MOST_TILES_ALONE))
        return;

    uint capacity = uint(params.census.at[0].capacity);
    for (uint i = takes_large ? gl_LocalInvocationIndex : 0; i < size.x * size.y;
         i += takes_large ? PARTICLE_THREADS : 1) {
        uint tile = (box.w * params.tile_counts.y + first.y + i / size.x) * params.tile_counts.x + first.x + i % size.x;
        if ((variant & BIN_FILLS) == 0) {
            atomicAdd(params.tiles.at[tile].x, 1);
            continue;
        }

        uint place = atomicAdd(params.tiles.at[tile].y, 1);
        if (place < capacity)
            uvec2_pointer(params.keys).at[place] = uvec2(slot, box.z);
    }
}
