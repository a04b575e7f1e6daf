// Parameters of compose.comp.
#ifndef FEATURES_COMPOSE_SHARED_H
#define FEATURES_COMPOSE_SHARED_H

#include "base/shared.h"

GPU_STRUCT(gpu_pane)
{
    uint2 corner_px;
    uint2 size;
    gpu_texture picture;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_pane, 4);

GPU_STRUCT(compose_params)
{
    GPU_POINTER(gpu_pane) panes;
    uint2 size;
    uint pane_count;
    gpu_image result;
};

#endif
