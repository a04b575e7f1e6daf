// What the culling and raster passes share.
#ifndef FEATURES_GEOMETRY_SHARED_H
#define FEATURES_GEOMETRY_SHARED_H

#include "scene/tree_shared.h"
#include "shading/list_shared.h"
#include "shading/shadow_map_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// A shader's variant is a raster program, and these.
#define VARIANT_DEPTH_ONLY 4u
#define VARIANT_TILES 8u
#define VARIANT_PIECES 16u
#define VARIANT_TRACED 32u
#define VARIANT_LAYERS 64u
#define VARIANT_USER_CUTS 128u // A user's surface function gives the alpha.
#define VARIANT_PLANTS 256u

// The second phase of occlusion culling goes over the first two lists again, and has the others to itself.
#define LIST_VISITS 0u
#define LIST_CHUNKS 1u
#define LIST_CLUSTERS 2u // These two have a list for each raster bin.
#define LIST_PIECES 7u
#define LIST_LARGE 12u // These two have an opaque and a masked list each.
#define LIST_TILES 14u
#define LISTS_IN_A_PHASE 14u
#define LIST_COUNT (LIST_CLUSTERS + 2u * LISTS_IN_A_PHASE)

// Each user's shader has these lists in each phase. The first two hold slots.
#define USER_CLUSTERS 0u
#define USER_PIECES 1u
#define USER_LARGE 2u
#define USER_TILES 3u
#define USER_LISTS 4u
#define USER_LIST(shader, phase, list) (((shader)*2u + (phase)) * USER_LISTS + (list))
#define SORTED_SLOTS_PER_GROUP 64u

// An instance books slots for all of its clusters that might be drawn. If there are too few, it books a much coarser
// cut in the next tier, and in the last its root, so that it is drawn whole in any case.
#define SLOT_TIERS 3u

#define SUN_RADIANS 0.0046f // Of its radius.

#define CHUNK_CLUSTERS 8u
#define CHUNKS_PER_GROUP 16u
#define SMALL_THREADS 32u
#define PIECES_PER_GROUP (SMALL_THREADS / PIECE_TRIANGLES)
#define LARGE_TRIANGLES_PER_GROUP 4u
#define LARGEST_SMALL_PX 32u // Edge functions then fit in 32 bits.

// The depth pyramid holds the farthest depth in squares of 2 pixels, then of 4, and so on up to a tile.
#define PYRAMID_TILE_PX 64u
#define PYRAMID_LEVELS 6u
#define PYRAMID_TEXELS_PER_TILE 1365u

GPU_STRUCT(gpu_occluders)
{
    float4 clip_from_eye[4]; // Of the frame that made the pyramid, with this frame's eye. Zero if none has.
    GPU_POINTER(uint) pyramid;
    uint2 unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_occluders, 16);

// A leaf of the spatial tree that lies in a view.
GPU_STRUCT(leaf_visit)
{
    uint leaf;
    uint view;
    uint waiting[2]; // A bit for each instance that is left for the second phase.
};
GPU_POINTER_TYPE(leaf_visit, 16);

GPU_STRUCT(cluster_chunk)
{
    uint instance;
    uint first_cluster;
    uint bits;    // From the lowest: 16 of view, 8 of cluster count, and the tier.
    uint waiting; // A bit for each cluster that is left for the second phase.
};
GPU_POINTER_TYPE(cluster_chunk, 16);

// Vertices are transformed once, by raster_small, so that whoever draws the triangle sees exactly what its neighbours
// saw.
GPU_STRUCT(large_triangle)
{
    float4 corners[3];
    uint id;
    uint bits; // Its cluster's.
    uint2 unused;
};
GPU_POINTER_TYPE(large_triangle, 16);

// A raster bin's share of the slots. Whole clusters fill it from the front and pieces from the back.
GPU_STRUCT(slot_share)
{
    uint64_t booked[SLOT_TIERS]; // Counted whether or not they fitted.
    uint room[SLOT_TIERS];
    uint first, end;
    uint unused;
};

GPU_STRUCT(geometry_counters)
{
    gpu_list lists[LIST_COUNT];
    slot_share shares[RASTER_BINS];
    uint64_t triangles[2]; // For cameras, and for shadows.
};
GPU_POINTER_TYPE(geometry_counters, 16);

GPU_STRUCT(cull_params)
{
    gpu_scene scene;
    gpu_tree tree;
    GPU_POINTER(uint) nodes;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_occluders) occluders; // For each view; or 0, and then there is one phase.
    GPU_POINTER(gpu_shadow_map) maps;     // For each shadow view.
    GPU_POINTER(geometry_counters) counters;
    GPU_POINTER(visible_cluster) clusters;
    uint programs; // A bit for each raster bin that is drawn.
    uint phase;
    float error_px;
    uint skipped; // Instances with any of these flags.
};

GPU_STRUCT(raster_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(geometry_counters) counters;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(uint64_t) pixels;
    GPU_POINTER(uint64_t) extras; // The traces, or the layers.
    GPU_POINTER(gpu_shadow_map) maps;
    uint2 size;
    uint phase;
    uint small_px;
    GPU_POINTER(gpu_list) user_lists; // Those of one shader and phase; or all of them, for sorting.
    uint layer_count;                 // With any, blended surfaces are solid only where they hide all.
    uint plane_pixels;
};

GPU_STRUCT(merge_params)
{
    GPU_POINTER(uint64_t) pixels;
    GPU_POINTER(pixel_trace) traces;
    uint2 size;
    gpu_texture drawn_depth;
    gpu_texture drawn_ids;
};

GPU_STRUCT(pyramid_params)
{
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(gpu_occluders) occluders;
    uint2 size;
    GPU_POINTER(gpu_view) drawn_views; // Those of the pixels,
    GPU_POINTER(gpu_view) views;       // and of the pyramids.
};

#endif
