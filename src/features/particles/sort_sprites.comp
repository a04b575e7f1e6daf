#version 460
// Sorts each tile's list, nearest first. Short runs are ranked, and then merged in pairs, each key finding its place in
// the other run by bisection: in shared memory, for as long as they fit. No two keys are equal.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"

layout(local_size_x = SPRITE_TILE_THREADS) in;
PARAMETERS(sprite_bins);

layout(buffer_reference, scalar, buffer_reference_align = 8) coherent buffer key_list
{
    uint64_t at[];
};

const uint RANKED_KEYS = 16;
const uint RUN_KEYS = 4 * SPRITE_TILE_THREADS;

shared uint64_t runs[2 * RUN_KEYS]; // Its halves take turns.

// Where the key at `index` goes, when runs of this width are merged. They lie in `list`; or, if `is_shared`, in `runs`
// from `start`.
uint merged_place(bool is_shared, key_list list, uint start, uint count, uint width, uint index, uint64_t key)
{
    uint other = min((index ^ width) & ~(width - 1), count);
    uint low = other;
    for (uint high = min(other + width, count); low < high;) {
        uint middle = (low + high) / 2;
        bool is_after;
        if (is_shared)
            is_after = runs[start + middle] < key;
        else
            is_after = list.at[middle] < key;
        low = is_after ? middle + 1 : low;
        high = is_after ? high : middle;
    }
    return (index & ~width) + low - other;
}

void sort_run(key_list from, key_list to, uint first, uint count)
{
    const uint thread = gl_LocalInvocationIndex;
    for (uint i = thread; i < count; i += SPRITE_TILE_THREADS)
        runs[RUN_KEYS + i] = from.at[first + i];
    barrier();

    for (uint i = thread; i < count; i += SPRITE_TILE_THREADS) {
        uint64_t key = runs[RUN_KEYS + i];
        uint neighbours = i & ~(RANKED_KEYS - 1);
        uint place = neighbours;
        [[unroll]] for (uint k = 0; k < RANKED_KEYS; k++) place +=
            uint(runs[RUN_KEYS + min(neighbours + k, count - 1)] < key) & uint(neighbours + k < count);
        runs[place] = key;
    }
    barrier();

    uint start = 0;
    for (uint width = RANKED_KEYS; width < count; width *= 2, start ^= RUN_KEYS) {
        for (uint i = thread; i < count; i += SPRITE_TILE_THREADS) {
            uint64_t key = runs[start + i];
            runs[(start ^ RUN_KEYS) + merged_place(true, from, start, count, width, i, key)] = key;
        }
        barrier();
    }

    // A thread reads only the places that it fills first for the next run, so no barrier is needed.
    for (uint i = thread; i < count; i += SPRITE_TILE_THREADS)
        to.at[first + i] = runs[start + i];
}

void merge_runs(key_list from, key_list to, uint count, uint width)
{
    for (uint i = gl_LocalInvocationIndex; i < count; i += SPRITE_TILE_THREADS) {
        uint64_t key = from.at[i];
        to.at[merged_place(false, from, 0, count, width, i, key)] = key;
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
    int merges = findMSB((tile.x - 1) / RUN_KEYS) + 1;
    for (uint first = 0; first < tile.x; first += RUN_KEYS)
        sort_run(keys, merges % 2 == 0 ? sorted : keys, first, min(tile.x - first, RUN_KEYS));
    for (uint width = RUN_KEYS; merges > 0; merges--, width *= 2) {
        memoryBarrierBuffer();
        barrier();
        merge_runs(merges % 2 == 0 ? sorted : keys, merges % 2 == 0 ? keys : sorted, tile.x, width);
    }
}
