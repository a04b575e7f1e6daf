// Debug lines, as their shaders see them.
#ifndef FEATURES_LINES_SHARED_H
#define FEATURES_LINES_SHARED_H

#include "shading/view_shared.h"

GPU_STRUCT(gpu_line)
{
    int3 cell;
    uint color;
    float3 from; // Both ends are offsets from the cell.
    float width; // In points.
    float3 to;
    float hidden;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_line, 16);

GPU_STRUCT(lines_params)
{
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(gpu_line) lines;
    float2 size; // Of the picture, which may be larger than the view was drawn.
    uint view_index;
    float pixels_per_point;
    gpu_texture depth;
    uint unused;
};

#endif
