// Bins point and spot lights into columns and rows of tiles and slices of depth, as bit masks, so that no tile has a
// cap and lamps are always summed in the same order. After Drobot 2017, "Improved Culling for Tiled and Clustered
// Rendering", with a mask for each strip in place of each tile. Lamps come sorted by place, so a word's 32 lie close
// together, and the masks' index serves as a tree over them.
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
