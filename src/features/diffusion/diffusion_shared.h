#ifndef FEATURES_DIFFUSION_SHARED_H
#define FEATURES_DIFFUSION_SHARED_H

#include "shading/skin_pixel_shared.h"
#include "shading/view_shared.h"

GPU_STRUCT(diffusion_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(skin_pixel) skin;
    gpu_texture lit;
    gpu_image color;
    uint tap_count, sample_number;
};

#endif
