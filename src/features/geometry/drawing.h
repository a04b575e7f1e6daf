// One run of the geometry passes, which cull.c and raster.c each add theirs to.
#pragma once

#include "features/geometry/lists.h"

typedef struct drawing {
    graph *frame;
    const geometry_job *job;
    uint32_t variant;  // VARIANT_DEPTH_ONLY or 0.
    uint32_t programs; // A bit for each raster program that is drawn.
    uint32_t phase;
    geometry_lists lists;
    graph_buffer occluders; // Stands for the pyramids too.
    graph_buffer pixels, traces;
    stale_maps maps;
} drawing;

// A stage reads one list and appends to the next, so the lists order the stages, and one stage's programs overlap.
graph_pass *drawing_add_stage(const drawing *state, const gpu_shader *shader, uint32_t variant, graph_buffer input,
                              graph_buffer output);

// Gives each view a pyramid, and says where the last frame saw it from.
graph_buffer occluders_prepare(graph *frame, const geometry_job *job);
void cull_phase(const drawing *state);
void pyramid_build(const drawing *state);

bool raster_is_ready(const drawing *state, uint32_t program);

void raster_phase(const drawing *state);
