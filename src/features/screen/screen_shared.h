// Parameters of users' full-screen passes.
#ifndef FEATURES_SCREEN_SHARED_H
#define FEATURES_SCREEN_SHARED_H

#include "scene/scene_shared.h"
#include "scene/shaders_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

#define SCREEN_IS_DISPLAY 1u
#define SCREEN_IS_EXPOSED 2u
#define SCREEN_WRITES_PICTURES 4u

GPU_STRUCT(screen_params)
{
    gpu_scene scene;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_shader_inputs) inputs;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(uint) pictures; // Each view's finished one.
    uint2 size;
    gpu_texture color;
    gpu_texture depth;
    gpu_texture normals;
    gpu_texture material;
    gpu_texture velocity;
    gpu_image result;
    uint flags;
    uint unused;
};

GPU_STRUCT(gather_pictures_params)
{
    GPU_POINTER(uint) pictures;
    uint2 size;
    gpu_image result;
    uint unused;
};

#endif
