// Parameters of the shadow passes.
#ifndef FEATURES_SHADOWS_SHARED_H
#define FEATURES_SHADOWS_SHARED_H

#include "scene/scene_shared.h"
#include "shading/lighting_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"

#define PLAN_IS_NEW 1u    // Nothing in the map can be kept.
#define PLAN_HAS_MOVED 2u // Restless casters may have, since it was last planned.
#define PLAN_NEEDS_ALL 4u // No pass marks the tiles that are needed.

// What has happened to a map since it was last planned.
GPU_STRUCT(map_plan)
{
    int2 scroll; // In tiles.
    uint flags;
    uint change_count; // Of the newest changes to still casters.
    float still_reach_m, restless_reach_m;
};
GPU_READ_ONLY_POINTER_TYPE(map_plan, 8);

#define TILE_KEPT 0u
#define TILE_CLEARED 1u
#define TILE_RESTORED 2u // From the backing image.

// A tile that casters may be drawn in.
GPU_STRUCT(tile_job)
{
    uint map;
    uint bits; // From the lowest: 8 of x, 8 of y, and how it is wiped.
};
GPU_POINTER_TYPE(tile_job, 8);

GPU_STRUCT(tile_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_shadow_map) maps;
    GPU_POINTER(map_plan) plans;
    GPU_POINTER(caster_change) changes; // Newest first.
    GPU_POINTER(gpu_list) jobs;
};

// A view's largest lamp shadows are drawn only where they are seen, as its cascades are.
#define SPARSE_LAMPS 7u

GPU_STRUCT(sparse_lamps)
{
    uint count;
    uint places[SPARSE_LAMPS];
};
GPU_READ_ONLY_POINTER_TYPE(sparse_lamps, 16);

GPU_STRUCT(receiver_params)
{
    gpu_shadows shadows;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(sparse_lamps) sparse;
    GPU_POINTER(gpu_sun) suns;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(uint2) layers;
    uint view_count, samples, layer_count;
    gpu_texture depth;
    gpu_texture normals;
    gpu_texture material;
    gpu_image mask;
    float fog_m; // How far from the eye the air is shadowed too.
};

#endif
