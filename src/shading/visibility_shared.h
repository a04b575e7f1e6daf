// The visibility buffer: for each pixel of each view, 32 bits of depth, 25 of visible-cluster slot and 7 of triangle.
// 0 is sky.
#ifndef SHADING_VISIBILITY_SHARED_H
#define SHADING_VISIBILITY_SHARED_H

#include "base/shared.h"

#define VISIBILITY_TRIANGLE_BITS 7u
#define VISIBILITY_SLOTS (1u << 25u)
#define VISIBLE_MOST_VIEWS 2048u
#define MATERIAL_TILE_PX 8u // Pixels are sorted by material program in tiles this wide.

GPU_STRUCT(visible_cluster)
{
    gpu_address data;
    uint instance;
    uint bits; // From the lowest: 11 of view, 5 of LOD level, 12 of the instance's flags, and 4 of piece.
};
GPU_POINTER_TYPE(visible_cluster, 16);

#define VISIBLE_BITS(view, level, flags, piece) \
    ((view) | min(level, 31u) << 11u | ((flags)&4095u) << 16u | (piece) << 28u)
#define VISIBLE_VIEW(visible) ((visible).bits & 2047u)
#define VISIBLE_LEVEL(visible) ((visible).bits >> 11u & 31u)
#define VISIBLE_FLAGS(visible) ((visible).bits >> 16u & 4095u)
#define VISIBLE_PIECE(visible) ((visible).bits >> 28u)

// What shows through is kept in layers: for each pixel, the nearest few fragments in order. Each layer is a plane of
// all views' pixels, laid out as the visibility buffer is, but the lowest bits of depth hold the root of the opacity.
// One more plane adds up the optical depth of the fragments that found no room.
#define LAYER_OPACITY_STEPS 63u
#define OPTICAL_DEPTH_STEPS 4096.0f

// What the rasterisers did at a pixel, which they record only for the debug views.
#define DRAWN_BY_THREAD 1u
#define DRAWN_BY_GROUP 2u
#define DRAWN_BY_TILE 3u
#define DRAWN_BY_HARDWARE 4u

GPU_STRUCT(pixel_trace)
{
    uint64_t nearest;   // Depth in the high half, and a DRAWN_BY in the low.
    uint64_t fragments; // That the compute rasterisers made.
};
GPU_POINTER_TYPE(pixel_trace, 16);

#endif
