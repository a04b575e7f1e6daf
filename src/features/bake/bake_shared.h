// What the passes that look baked light up are given.
#ifndef FEATURES_BAKE_SHARED_H
#define FEATURES_BAKE_SHARED_H

#include "asset/bake/texel_shared.h"
#include "scene/scene_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

#define LIGHTMAP_PART_SHIFT 2u

GPU_STRUCT(instance_lightmap)
{
    uint level_and_part; // The level plus one, and then the part. 0 if probes light it.
    float uv_scale;
};
GPU_READ_ONLY_POINTER_TYPE(instance_lightmap, 8);

#define REGION_HASH(place) bake_hash(bake_hash(CAST(uint, (place).x), CAST(uint, (place).y)), CAST(uint, (place).z))

// In a hash table with linear probing, which is never full.
GPU_STRUCT(gpu_baked_region)
{
    GPU_POINTER(tile_slot) slots; // 0 if there is none here.
    GPU_POINTER(uint) columns;
    GPU_POINTER(baked_texel) texels;
    int3 place;
    uint slot_mask;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_baked_region, 8);

GPU_STRUCT(baked_eye)
{
    int3 region;
    float3 texels; // From its corner.
};
GPU_READ_ONLY_POINTER_TYPE(baked_eye, 8);

GPU_STRUCT(gpu_baked_set)
{
    GPU_POINTER(instance_lightmap) lightmaps;
    GPU_POINTER(gpu_baked_region) regions;
    GPU_POINTER(baked_eye) eyes; // For each view.
    uint region_mask;
    float texels_per_m;
    float weight;
    float sun_weight; // In the shadowmask.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_baked_set, 8);

#define NO_SHADOWMASK 0xffffffffu

// Bits of the variant.
#define BAKED_LAYER 1u
#define BAKED_OWN_UVS 2u

GPU_STRUCT(baked_light_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_instance) instances;
    GPU_POINTER(gpu_baked_set) sets;
    GPU_POINTER(uint2) pixels; // Of the visibility buffer, or of the nearest layer.
    GPU_POINTER(visible_cluster) clusters;
    uint set_count;
    gpu_texture depth, normals, material;
    gpu_texture unbaked; // As indirect.glsl has it, for what has no lightmap; or NO_INDIRECT.
    gpu_image result;
    gpu_image shadowmask; // Or NO_SHADOWMASK.
    float error_px;
};

GPU_STRUCT(shadowmask_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_view_shadows) shadows;
    gpu_texture depth, shadowmask;
    gpu_texture sun_mask;
    gpu_image result;
};

#endif
