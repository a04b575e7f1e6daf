// Parameters of the clouds' passes.
#ifndef FEATURES_CLOUDS_SHARED_H
#define FEATURES_CLOUDS_SHARED_H

#include "shading/air_tiles_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

// The noise is a cube that repeats. A texel has two kinds, and each of them for its own layer and the next, so that one
// fetch is enough.
#define CLOUD_NOISE_SIZE 64u
#define CLOUD_MAP_SIZE 512u
#define CLOUD_DOME_SIZE 384u

// Variants of cloud_noise.comp.
#define CLOUD_MAKE_NOISE 0u
#define CLOUD_MAKE_WEATHER 1u
#define CLOUD_READ_WEATHER 2u

// Variants of cloud_maps.comp.
#define CLOUD_MAP_SHADOWS 0u
#define CLOUD_MAP_DOME 1u

GPU_STRUCT(gpu_clouds)
{
    gpu_cloud_layer layer;
    gpu_texture noise, weather;
    float threshold; // Of the weather map, above which there is cloud.
    float type;
    float extinction_per_m;
    float2 noise_per_m; // Repeats of the billows, and of the finer ones that eat their edges.
    float boil;         // How far those have risen, in repeats.
    float aerosols;

    gpu_sky sky;
    float3 toward_light;
    float3 lux[2]; // At the base and at the top, in units of the sky's scale.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_clouds, 8);

GPU_STRUCT(cloud_noise_params)
{
    gpu_image result;
    gpu_texture source;
    uint seed;
};

GPU_STRUCT(cloud_map_params)
{
    GPU_POINTER(gpu_clouds) clouds;
    float3 eye;
    gpu_image result;
    uint first_row;
    uint unused;
};

GPU_STRUCT(cloud_history)
{
    gpu_texture last; // NO_IMAGE if there is none.
    gpu_image result;
    float2 blown_m; // Since then.
    float renewed;  // The share that a texel takes of its own new ray.
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(cloud_history, 8);

GPU_STRUCT(cloud_view_params)
{
    GPU_POINTER(gpu_clouds) clouds;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(cloud_history) histories;
    uint2 size; // Of what is traced.
    float2 first_px;
    uint stride_px;
    gpu_texture tiles;
    gpu_image traced;
    uint sample_number;
    float detail;
    uint unused;
};

#endif
