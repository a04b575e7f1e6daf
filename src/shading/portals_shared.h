// Zones, which are rooms and portals, and what one view sees of them.
#ifndef SHADING_PORTALS_SHARED_H
#define SHADING_PORTALS_SHARED_H

#include "base/shared.h"

// Authors are not exact. A thing this near to a room is in it, and a thing in it this near to a face is also outside.
#define ZONE_TOLERANCE_M 0.05f
#define NO_ZONE 0xffffffffu
#define ZONE_HASH(zone, bits) ((zone)*2654435769u >> (32u - (bits))) // Knuth's golden ratio.

GPU_STRUCT(gpu_zone)
{
    int3 cell;
    float3 offset;
    float3 rows[3]; // Take an offset from the centre to the cube from -1 to 1.
    uint is_portal;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_zone, 16);

// As in base/box_tree.h.
GPU_STRUCT(gpu_zone_node)
{
    int3 cell;
    float3 offset;
    float3 half_size; // Far below zero in an empty one.
    uint zone;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_zone_node, 8);

// The first and last pixel. It is empty if the last comes first.
GPU_STRUCT(pixel_window)
{
    int2 first, last;
};

GPU_STRUCT(seen_zone)
{
    pixel_window window;
    uint zone;
};
GPU_READ_ONLY_POINTER_TYPE(seen_zone, 4);

GPU_STRUCT(gpu_portal_view)
{
    GPU_POINTER(gpu_zone) zones;
    GPU_POINTER(gpu_zone_node) nodes;
    GPU_POINTER(seen_zone) seen; // A hash table with linear probing, at most half full.
    uint seen_bits;
    uint first_leaf;
    pixel_window outdoors;
    float horizon_m; // Along the view's axis. The outdoors' portals were not followed beyond it.
    uint unused;
    pixel_window indoors; // Holds the window of every zone that is seen.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_portal_view, 8);

#endif
