// Parameters of meter.comp.
#ifndef FEATURES_EXPOSURE_SHARED_H
#define FEATURES_EXPOSURE_SHARED_H

#include "shading/view_shared.h"

#define METER_THREADS 256u

GPU_STRUCT(meter_params)
{
    GPU_POINTER(gpu_view) views;
    uint2 grid;
    float2 stride_px;
    gpu_texture color;
    uint is_exposed;
    float manual; // 0 to meter.
    uint spares_sky;
    float night_ev;
    float compensation;
    float adaptation_s;
    float sky_factor; // As a surface has in its alpha.
};

#endif
