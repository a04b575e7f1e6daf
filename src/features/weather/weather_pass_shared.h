// Parameters of the weather's passes.
#ifndef FEATURES_WEATHER_PASS_SHARED_H
#define FEATURES_WEATHER_PASS_SHARED_H

#include "scene/weather/weather_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

GPU_STRUCT(keep_shelter_params)
{
    GPU_POINTER(gpu_view) view;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(uint) drops_m;
};

// What falls lies in boxes that repeat through the world. Each is four times as wide as the last, and has larger flakes
// or drops that stand for more.
#define FALL_BOXES 3u
#define FIRST_BOX_M 8.0f
#define WIDEST_BOX_M 128.0f

// A pixel adds up exposed red, green and blue, and opacity, in 16 bits each.
#define FALL_STEPS 1024.0f

#define FALL_VARIANCE 1u // The variant.

GPU_STRUCT(fall_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(gpu_weather) weather;
    GPU_POINTER(uint64_t) sums;
    gpu_texture depth;
    uint count; // In each box.
    uint is_rain;
    float2 blown_m; // Within the widest box.
    float2 wind_mps;
    float fallen_m; // By the slowest, within sixteen of those.
};

GPU_STRUCT(show_fall_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint2) sums;
    gpu_texture color;
    gpu_image result;
    uint2 size;
    uint is_exposed;
    uint unused;
};

#endif
