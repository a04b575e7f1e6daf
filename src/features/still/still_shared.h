// Parameters of accumulate.comp.
#ifndef FEATURES_STILL_SHARED_H
#define FEATURES_STILL_SHARED_H

#include "shading/view_shared.h"

GPU_STRUCT(accumulate_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture radiance;
    gpu_image sum; // Sampled too.
    gpu_image exposed;
    uint is_first;
    uint is_last;
    uint is_for_display;
};

#endif
