// A shadow map: a sun's cascade, or one face of a lamp. It is cached, and drawn again tile by tile.
//
// Its texels hold all casters. Where there are restless ones, a backing image holds the still ones alone, so that a
// tile can be wiped of what has moved without drawing the rest again.
#ifndef SHADING_SHADOW_MAP_SHARED_H
#define SHADING_SHADOW_MAP_SHARED_H

#include "base/shared.h"

#define MAP_MOST_TILES 32u // Across; so a row of tiles is the bits of a word.

// Rows are in the map's own frame, and are moved along when it scrolls.
GPU_STRUCT(map_tiles)
{
    uint needed[MAP_MOST_TILES];  // Something visible lies in it.
    uint dirty[MAP_MOST_TILES];   // Still casters are drawn in this frame.
    uint live[MAP_MOST_TILES];    // Restless casters are drawn in this frame.
    uint valid[MAP_MOST_TILES];   // Its still casters are up to date,
    uint backed[MAP_MOST_TILES];  // in the backing image too.
    uint tainted[MAP_MOST_TILES]; // A restless caster has been drawn in it.
    uint current[MAP_MOST_TILES]; // Nothing has moved since it was drawn.
    uint has_dirty, has_live;
    float still_reach_m, restless_reach_m; // Along a cascade's axis. Casters past it are left out in this frame.
    float nearest[MAP_MOST_TILES * MAP_MOST_TILES]; // The greatest depth in each, by where it is stored.
};
GPU_POINTER_TYPE(map_tiles, 16);

GPU_STRUCT(gpu_shadow_map)
{
    GPU_POINTER(map_tiles) tiles;
    uint2 offset;          // Of its first texel in the image, round whose edges it wraps.
    uint size, image_size; // Powers of two.
    uint layer;
    gpu_image depth;
    gpu_image backing; // NO_IMAGE if it is not kept in this frame.
    gpu_image moments; // Of each 2 x 2 texels, for the variance filter: the mean depth, and its deviation.
    float range_m;     // From the eye, past which nothing casts. 0 is no limit.
    uint tile_shift;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_shadow_map, 16);

#define NO_IMAGE 0xffffffffu

#endif
