// Lines round objects, painted on finished pictures.
//
// The outlined objects alone are drawn again, with no jitter and with several samples to a pixel, in only that
// rectangle of each view which holds them. So a line is as smooth and still whatever anti-aliasing or upscaling the
// picture has, and costs by the area that its objects take.
#pragma once

#include "features/outlines/outlines_shared.h"
#include "scene/scene.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct outlines_job {
    const scene_frame *scene;
    const view_shape *shapes; // At the pictures' size.
    const graph_image *pictures;
    const float *pixels_per_point;

    // What hides a line.
    view_array views;
    graph_image depth;
    const graph_image *nearness; // TAA's memories; or NULL.
} outlines_job;

typedef struct outlines_plan {
    view_array views; // For the geometry passes to draw. There are none if no outline is in sight.
    uint32_t samples_across;
    gpu_crop *crops;
} outlines_plan;

outlines_plan outlines_prepare(graph *frame, const outlines_job *job);
void outlines_paint(graph *frame, const outlines_job *job, const outlines_plan *plan, visibility seen);
