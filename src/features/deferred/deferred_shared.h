// Parameters of shade.comp.
#ifndef FEATURES_DEFERRED_SHARED_H
#define FEATURES_DEFERRED_SHARED_H

#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

// Bits of the variant.
#define SHADE_LAMP_SHADOWS 1u
#define SHADE_CHIEFS 2u
#define SHADE_OTHER_MODELS 4u // Thin and unlit surfaces.
#define SHADE_PROBES 8u

#define SHADE_FILTER_SHIFT 8u // From this bit, the variant holds the filter of lamps' shadows.

GPU_STRUCT(shade_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    gpu_texture depth;
    gpu_texture normals;
    gpu_texture material;
    gpu_texture sun_mask;
    gpu_image result;
    gpu_image chiefs;
    uint2 size;
    float2 stride_px;
    uint is_exposed;
    uint unused;
};

#endif
