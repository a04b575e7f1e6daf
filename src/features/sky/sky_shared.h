// Parameters of the sky's passes.
#ifndef FEATURES_SKY_SHARED_H
#define FEATURES_SKY_SHARED_H

#include "shading/atmosphere_shared.h"
#include "shading/lighting_shared.h"

// Variants of atmosphere.comp. Each table is made from those before it.
#define ATMOSPHERE_TRANSMITTANCE 0u
#define ATMOSPHERE_SCATTERING 1u
#define ATMOSPHERE_SKY 2u

// Below this, every eye has the same sky.
#define LOWEST_EYE_KM 0.6f

// A sun or a moon above the air, in the units of gpu_sky.scale.
GPU_STRUCT(sky_source)
{
    float3 toward;
    float3 lux;
};

// All that a sky table depends on, but for the eye's height.
GPU_STRUCT(gpu_atmosphere)
{
    sky_source sources[2]; // The table faces the first.
    float3 glow;           // The radiance of stars and airglow.
    float3 ground_albedo;
    float aerosols;
};

GPU_STRUCT(sky_target)
{
    gpu_image result;
    float height_km;
};
GPU_READ_ONLY_POINTER_TYPE(sky_target, 8);

GPU_STRUCT(atmosphere_params)
{
    GPU_POINTER(sky_target) targets;
    uint2 size;
    gpu_texture transmittance;
    gpu_texture scattering;
    gpu_atmosphere air;
    uint unused;
};

#define SKY_AMBIENT_SIZE 16u

GPU_STRUCT(sky_filter_params)
{
    gpu_sky_layers layers;
    gpu_sky sky;
    gpu_image reflections, ambient;
    uint size;
    uint first_face;
    gpu_texture dome; // Of clouds; or NO_IMAGE.
    float cover;
};

#endif
