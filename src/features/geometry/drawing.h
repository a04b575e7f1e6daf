// One run of the geometry passes, which cull.c, raster.c and history.c each add theirs to.
#pragma once

#include "features/geometry/lists.h"

typedef struct drawing {
    graph *frame;
    const geometry_job *job;
    uint32_t variant;  // VARIANT_DEPTH_ONLY, VARIANT_LAYERS or 0.
    uint32_t programs; // A bit for each raster program that is drawn.
    uint32_t phase;
    geometry_lists lists;
    graph_buffer occluders; // Stands for the pyramids too.
    graph_buffer pixels;
    graph_buffer extras; // The traces, or the layers.
    stale_maps maps;
} drawing;

// A stage reads one list and appends to the next, so the lists order the stages, and one stage's programs overlap.
graph_pass *drawing_add_stage(const drawing *state, const gpu_shader *shader, uint32_t variant, graph_buffer input,
                              graph_buffer output);

// Whether any view's last frame says too little of what is hidden now.
bool history_needs_rehearsal(const geometry_job *job);

// The job's views, with `shrink` times fewer pixels each way.
view_array history_shrink_views(graph *frame, const geometry_job *job, uint32_t shrink);

// Gives each view a pyramid for drawing at that size, and says where it was seen from: here, if it `is_rehearsed`.
graph_buffer history_open(graph *frame, const geometry_job *job, uint32_t shrink, bool is_rehearsed);

// Builds the pyramids of `target` from its own depth so far, or from that of its rehearsal.
void history_keep(const drawing *source, const drawing *target);

void cull_phase(const drawing *state);

bool raster_is_ready(const drawing *state, uint32_t program);
void raster_phase(const drawing *state);
