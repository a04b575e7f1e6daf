// A view, as shaders see it: a camera or a shadow cascade.
//
// Eye space has the world's axes and the view's position for its origin. View space has x right, y down and z forward.
// In clip space, x / w and y / w are pixels from the anchor, the pixel corner at half the size rounded down; z / w is
// depth, 1 at the near plane and 0 at infinity, or at an orthographic view's far plane.
#ifndef SHADING_VIEW_SHARED_H
#define SHADING_VIEW_SHARED_H

#include "shading/portals_shared.h"

#define CELL_M 64.0f // A place in the world is a whole number of cells, and an offset in floats.
#define VIEW_PLANES 5

GPU_STRUCT(gpu_exposure)
{
    float used;    // What the last frame's colour was multiplied by.
    float next;    // What the next frame's will be, and what the last frame is shown with.
    float focus_m; // Where automatic focus has got to. 0 until it has been used.
    uint padding;
};
GPU_POINTER_TYPE(gpu_exposure, 8);

GPU_STRUCT(gpu_view)
{
    float4 clip_from_eye[4];      // Rows.
    float4 last_clip_from_eye[4]; // The last frame's, with this frame's eye and jitter.
    float4 planes[VIEW_PLANES];   // In eye space, facing in.
    int3 cell;
    uint is_cut;
    float3 offset;
    float perspective; // 1, or 0 if orthographic.
    float3 right;
    float focal_px; // Pixels for a metre across, at a distance of one metre.
    float3 down;
    float depth_per_m; // Clip z is depth_at_eye + depth_per_m * view z.
    float3 forward;
    float depth_at_eye;
    float2 axis_px; // Where the view's axis meets the picture, from its top left corner.
    uint2 size;

    float2 last_time_s; // As gpu_scene.time_s.
    uint motion_step;   // Instances that moved in this step of the world have moved since the view's last frame.
    float elapsed_s;
    GPU_POINTER(gpu_exposure) exposure;
    gpu_image target;                     // A camera's finished picture.
    uint hidden_layers;                   // An object is drawn if it is in any other.
    GPU_POINTER(gpu_portal_view) portals; // 0 hides nothing, as in every shadow view.
    uint needed_flags;                    // A camera draws only the instances that have all of these.

    // Grass thins by the width of a camera's pixels, times the error that it allows. A cascade has its camera's.
    float detail_m;
    float3 detail_eye;
    float detail_per_m;

    uint finds_shelter; // It draws only what stays and keeps the weather off, and both sides of that.
    uint unused[3];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_view, 16);

#endif
