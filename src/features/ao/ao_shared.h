// Parameters of ambient occlusion's passes.
#ifndef FEATURES_AO_SHARED_H
#define FEATURES_AO_SHARED_H

#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

GPU_STRUCT(ao_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    gpu_texture depth, normals, material;
    gpu_texture horizons;
    gpu_image result;
    uint stride_px;
    uint2 size; // Of the horizons.
    float radius_m, most_radius_px;
    uint frame;
    uint unused;
};

#endif
