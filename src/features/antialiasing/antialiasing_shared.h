// Parameters of temporal.comp and fxaa.comp.
#ifndef FEATURES_ANTIALIASING_SHARED_H
#define FEATURES_ANTIALIASING_SHARED_H

#include "shading/view_shared.h"

#define TEMPORAL_GATHERS 1u // The variant that also writes an image with a layer for each view.

// One view's history: colour with its weight in samples, and what temporal.comp remembers of the surface.
GPU_STRUCT(gpu_history)
{
    gpu_texture last_color;
    gpu_texture last_memory;
    gpu_image color;
    gpu_image memory;
    uint age;        // In frames. At 0 the last images hold nothing.
    uint has_shrunk; // What was solid in the last frame may now fall between samples.
};
GPU_READ_ONLY_POINTER_TYPE(gpu_history, 4);

#define NOTHING_RESTLESS 0xffffffffu

GPU_STRUCT(temporal_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_history) histories;
    uint2 size; // Of the result.
    float scale;
    gpu_texture color;
    gpu_texture depth;
    gpu_texture velocity;
    gpu_image gathered;
    gpu_texture restless; // Or NOTHING_RESTLESS.
    float lasting_s;      // How long the light stays much the same. 0 is for ever.
};

GPU_STRUCT(fxaa_params)
{
    GPU_POINTER(gpu_view) views;
    gpu_texture picture;
};

#endif
