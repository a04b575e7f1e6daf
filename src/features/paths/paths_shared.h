// Parameters of the path tracer's passes.
#ifndef FEATURES_PATHS_SHARED_H
#define FEATURES_PATHS_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/lighting_shared.h"
#include "shading/matte_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

// Bits of the variant, beside those of ray_path.glsl.
#define PATHS_WATER 16u
#define PATHS_PARTICLES 64u

GPU_STRUCT(path_view)
{
    GPU_POINTER(float4) means; // For each pixel: radiance, and a lit picture's alpha.
    uint paths_held;           // Before this frame.
    uint first_path;           // In each pixel's sequence.
};
GPU_READ_ONLY_POINTER_TYPE(path_view, 16);

GPU_STRUCT(paths_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(path_view) histories;
    GPU_POINTER(gpu_rays) rays;
    GPU_POINTER(gpu_lighting) lighting;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    uint2 size;
    float2 stride_px;
    uint path; // Within the frame.
    gpu_image result;
    uint is_exposed;
    gpu_texture water, depth, normals, material;
    uint matte_screen;
};

#endif
