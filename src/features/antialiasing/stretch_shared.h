// Parameters of stretch.comp.
#ifndef FEATURES_ANTIALIASING_STRETCH_SHARED_H
#define FEATURES_ANTIALIASING_STRETCH_SHARED_H

#include "shading/view_shared.h"

GPU_STRUCT(stretch_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint) results; // An image for each view.
    uint2 size;
    float scale;
    uint unused;
};

#endif
