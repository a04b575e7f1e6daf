// Parameters of the sky's passes.
#ifndef FEATURES_SKY_SHARED_H
#define FEATURES_SKY_SHARED_H

#include "shading/lighting_shared.h"

// Variants of atmosphere.comp. Each table is made from those before it.
#define ATMOSPHERE_TRANSMITTANCE 0u
#define ATMOSPHERE_SCATTERING 1u
#define ATMOSPHERE_SKY 2u

GPU_STRUCT(atmosphere_params)
{
    uint2 size;
    gpu_image result;
    gpu_texture transmittance;
    gpu_texture scattering;
    float sun_height; // The sine of its elevation.
};

GPU_STRUCT(sky_filter_params)
{
    gpu_sky sky;
    gpu_image result;
    uint size;
    float roughness; // Negative for a matt surface.
};

#endif
