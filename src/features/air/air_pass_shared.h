// Parameters of the pass that lays the air over solid surfaces.
#ifndef FEATURES_AIR_PASS_SHARED_H
#define FEATURES_AIR_PASS_SHARED_H

#include "shading/air_tiles_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

// Bits of the variant.
#define AIR_MULTISAMPLED 1u
#define AIR_ONLY_HAZE 2u

GPU_STRUCT(air_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(uint2) pixels;
    uint view_count, samples;
    gpu_texture depth;
    gpu_image color;
    uint is_exposed;
    uint unused;
};

GPU_STRUCT(air_tiles_params)
{
    uint2 size; // In pixels.
    gpu_texture depth;
    gpu_image result;
};

#endif
