// Outlines, as their shaders see them.
#ifndef FEATURES_OUTLINES_SHARED_H
#define FEATURES_OUTLINES_SHARED_H

#include "scene/scene_shared.h"
#include "shading/view_shared.h"
#include "shading/visibility_shared.h"

#define OUTLINE_TILE_PX 8u
#define OUTLINE_MOST_PX 64.0f

GPU_STRUCT(gpu_outline)
{
    uint color;
    uint group;  // Never 0. No line parts objects of one group.
    float width; // In points.
    float hidden;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_outline, 16);

// The rectangle of a view's picture that outlines may touch.
GPU_STRUCT(gpu_crop)
{
    int2 corner_px;
    float pixels_per_point;
    float widest_px;
    gpu_texture picture;
    gpu_image result;
    gpu_texture nearness; // Only if the picture is temporal.
    uint unused;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_crop, 16);

// The nearest group in a pixel.
GPU_STRUCT(outlined_pixel)
{
    uint outline; // Its place in the list, plus one; or 0.
    float distance_m;
    float coverage;
    uint edge; // Four snorm8: a point of the group's silhouette, from the pixel's centre, and the way out there.
};
GPU_POINTER_TYPE(outlined_pixel, 16);

GPU_STRUCT(outline_tables)
{
    GPU_POINTER(gpu_outline) outlines;
    GPU_POINTER(outlined_pixel) pixels;
    GPU_POINTER(uint2) tiles; // A bit for each pixel that has a point of a silhouette.
    uint2 size;               // Of each crop, in whole tiles' pixels.
};

GPU_STRUCT(find_silhouettes_params)
{
    gpu_scene scene;
    outline_tables tables;
    GPU_POINTER(gpu_view) views;
    GPU_POINTER(uint2) samples;
    GPU_POINTER(visible_cluster) clusters;
    uint samples_across; // A pixel.
    uint unused;
};

GPU_STRUCT(paint_outlines_params)
{
    outline_tables tables;
    GPU_POINTER(gpu_view) views; // As the scene was drawn.
    GPU_POINTER(gpu_crop) crops;
    uint2 picture_size;
    gpu_texture depth;
    uint has_nearness;
};

#endif
