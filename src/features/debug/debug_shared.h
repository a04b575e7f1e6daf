// Parameters of the debug shaders.
#ifndef FEATURES_DEBUG_SHARED_H
#define FEATURES_DEBUG_SHARED_H

#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

#define SHOW_FLOATS 0u
#define SHOW_INTEGERS 1u
#define SHOW_CUBE 2u

GPU_STRUCT(show_image_params)
{
    GPU_POINTER(gpu_view) views;
    uint3 size;
    gpu_texture image;
    uint columns; // Layers are laid out in a square this wide; 0 shows each view its own.
};

// In the order of the setting.
#define DEBUG_VIEW_NONE 0u
#define DEBUG_VIEW_CLUSTERS 1u
#define DEBUG_VIEW_LOD 2u
#define DEBUG_VIEW_OVERDRAW 3u
#define DEBUG_VIEW_RASTERISER 4u

GPU_STRUCT(show_geometry_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint2) pixels;
    GPU_POINTER(visible_cluster) clusters;
    GPU_POINTER(pixel_trace) traces;
    uint shown;
    uint unused;
};

GPU_STRUCT(spoil_pixel_params)
{
    uint2 pixel;
    gpu_image color;
    uint bits;
};

#endif
