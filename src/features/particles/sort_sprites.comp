#version 460
// Sorts each tile's list, nearest first. Runs are ranked in shared memory, and then merged in pairs, each key finding
// its place in the other run by bisection. No two keys are equal.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"

layout(local_size_x = SPRITE_TILE_THREADS) in;
PARAMETERS(sprite_bins);

layout(buffer_reference, scalar, buffer_reference_align = 8) coherent buffer key_list
{
    uint64_t at[];
};

shared uint64_t run[SPRITE_TILE_THREADS];

void rank_runs(key_list from, key_list to, uint count)
{
    uint thread = gl_LocalInvocationIndex;
    for (uint first = 0; first < count; first += SPRITE_TILE_THREADS) {
        uint size = min(count - first, SPRITE_TILE_THREADS);
        uint64_t key = thread < size ? from.at[first + thread] : 0;
        run[thread] = key;
        barrier();

        if (thread < size) {
            uint rank = 0;
            for (uint i = 0; i < size; i++)
                rank += uint(run[i] < key);
            to.at[first + rank] = key;
        }
        barrier();
    }
}

void merge_runs(key_list from, key_list to, uint count, uint width)
{
    for (uint i = gl_LocalInvocationIndex; i < count; i += SPRITE_TILE_THREADS) {
        uint64_t key = from.at[i];
        uint other = min((i ^ width) & ~(width - 1), count);
        uint low = other;
        for (uint high = min(other + width, count); low < high;) {
            uint middle = (low + high) / 2;
            bool is_after = from.at[middle] < key;
            low = is_after ? middle + 1 : low;
            high = is_after ? high : middle;
        }
        to.at[(i & ~width) + low - other] = key;
    }
}

void main()
{
    uvec3 place = gl_WorkGroupID;
    uvec2 tile = params.tiles.at[(place.z * params.tile_counts.y + place.y) * params.tile_counts.x + place.x];
    if (tile.x == 0)
        return;

    // The lists take turns, so that the last merge ends in the sorted one.
    uint64_t offset = 8 * uint64_t(tile.y - tile.x);
    key_list keys = key_list(params.keys + offset);
    key_list sorted = key_list(params.sorted + offset);
    int merges = findMSB((tile.x - 1) / SPRITE_TILE_THREADS) + 1;
    rank_runs(keys, merges % 2 == 0 ? sorted : keys, tile.x);
    for (uint width = SPRITE_TILE_THREADS; merges > 0; merges--, width *= 2) {
        memoryBarrierBuffer();
        barrier();
        merge_runs(merges % 2 == 0 ? sorted : keys, merges % 2 == 0 ? keys : sorted, tile.x, width);
    }
}
