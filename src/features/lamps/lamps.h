// Bins point and spot lights into screen tiles and depth slices, as bit masks, so that no tile has a cap.
// After Drobot 2017, "Improved Culling for Tiled and Clustered Rendering", with masks for the slices too: nothing is
// sorted, so lights are always summed in the same order.
#pragma once

#include "scene/scene.h"
#include "shading/lighting.h"
#include "shading/view.h"

// The most lamps that one view has seen, which sizes later frames' masks. It must outlive the graph's frames.
typedef struct lamp_demand {
    uint32_t most_seen;
} lamp_demand;

typedef struct lamps_job {
    const scene_frame *scene;
    view_array views;
    const view_shape *shapes;
    lamp_demand *demand;
    const shadow_set *shadows;
    graph_buffer exposures; // Decides how far a lamp with no range can be seen. With none, it has no limit.
} lamps_job;

lamp_grid lamps_bin(graph *frame, const lamps_job *job);
