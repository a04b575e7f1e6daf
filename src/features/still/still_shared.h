// Parameters of the stills' passes.
#ifndef FEATURES_STILL_SHARED_H
#define FEATURES_STILL_SHARED_H

#include "shading/matte_shared.h"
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

GPU_STRUCT(screen_off_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture depth;
    gpu_image color;
    uint matte_screen;
    uint unused;
};

GPU_STRUCT(matte_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture before_white;
    gpu_image before_black; // Sampled too.
    gpu_image exposed;
    uint is_for_display;
};

#endif
