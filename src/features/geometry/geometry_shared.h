// What the culling and raster passes share.
#ifndef FEATURES_GEOMETRY_SHARED_H
#define FEATURES_GEOMETRY_SHARED_H

#include "scene/scene_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// A shader's variant is a raster program, and these.
#define VARIANT_DEPTH_ONLY 4u
#define VARIANT_TILES 8u

#define LIST_CHUNKS 0u
#define LIST_CLUSTERS 1u // One for each raster program. They lie end to end, and a slot is a place among them all.
#define LIST_LARGE 5u    // These two have an opaque and a masked list each.
#define LIST_TILES 7u
#define LIST_COUNT 9u

#define CHUNK_CLUSTERS 8u
#define CHUNKS_PER_GROUP 16u
#define CLEAR_ROWS_PER_THREAD 8u
#define LARGEST_SMALL_PX 32u // Edge functions then fit in 32 bits.

GPU_STRUCT(cluster_chunk)
{
    uint instance;
    uint view;
    uint first_cluster;
    uint cluster_count;
};
GPU_POINTER_TYPE(cluster_chunk, 16);

// Vertices are transformed once, by raster_small, so that whoever draws the triangle sees exactly what its neighbours
// saw.
GPU_STRUCT(large_triangle)
{
    float4 corners[3];
    uint id;
    uint view;
    uint2 unused;
};
GPU_POINTER_TYPE(large_triangle, 16);

GPU_STRUCT(geometry_counters)
{
    gpu_list lists[LIST_COUNT];
    uint64_t triangles;
    uint64_t unused;
};
GPU_POINTER_TYPE(geometry_counters, 16);

GPU_STRUCT(geometry_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(geometry_counters) counters;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(uint64_t) pixels;
    uint2 size;
    uint instance_count;
    uint programs; // A bit for each raster program that is drawn.
    uint small_px;
    uint first_slot; // Of this program's clusters.
    gpu_texture drawn_depth;
    gpu_texture drawn_ids;
};

#endif
