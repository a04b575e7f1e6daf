#ifndef FAR_SHADOWS_SHARED_H
#define FAR_SHADOWS_SHARED_H

#include "scene/tree_shared.h"
#include "shading/lighting_shared.h"
#include "shading/view_shared.h"

#define FAR_QUAD_PX 2u // Across a thread's square of pixels.

GPU_STRUCT(far_shadows_params)
{
    gpu_scene scene;
    gpu_tree tree;
    GPU_POINTER(uint) nodes;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_view_shadows) shadows;
    GPU_POINTER(gpu_sun) sun;
    uint node_count, sun_index;
    gpu_texture depth, normals, material, sun_mask;
    gpu_image result;
};

#endif
