// Parameters of the fog's passes.
#ifndef FEATURES_FOG_SHARED_H
#define FEATURES_FOG_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/air_tiles_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define FOG_SLICES_IN_A_THREAD 8u

// Light from all round is found in a much coarser grid.
#define AMBIENT_COLUMNS 12u
#define AMBIENT_ROWS 8u
#define AMBIENT_SLICES 16u
#define AMBIENT_RAYS 8u

#define FOG_LAMPS 1u // A variant.

// In a view's eye space.
GPU_STRUCT(gpu_fog_volume)
{
    float3 centre;
    float radius_m; // Of a sphere round it.
    float3 axes[3]; // Rows, to where it spans from -1 to 1.
    float3 albedo, emission;
    float density, softness;
    float falloff; // Over half of its height.
    float wisps, wisps_per_m;
    float3 wisp_drift;
    uint is_round;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_fog_volume, 16);

GPU_STRUCT(fog_view)
{
    GPU_POINTER(gpu_fog_volume) volumes;
    uint volume_count;
    gpu_fog_slicing last_slicing;

    // Each is NO_IMAGE if there is none.
    gpu_texture last_light, last_ambient;
    gpu_image light, ambient;
};
GPU_READ_ONLY_POINTER_TYPE(fog_view, 8);

GPU_STRUCT(fog_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(fog_view) members;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_rays) rays;
    uint2 size; // In columns.
    uint column_px;
    uint sample_number;
    uint is_still;
    gpu_texture depth, tiles;
    gpu_texture columns; // The farthest pixel in each, and in the nine round it: 16 bits of x and 16 of y.
    gpu_texture source;
    gpu_image result;
};

#endif
