// One run of the geometry passes, which cull.c, raster.c and history.c each add theirs to.
#pragma once

#include "features/geometry/lists.h"

// A user's shader in one run.
typedef struct user_raster {
    uint32_t shader, variant;
    const gpu_shader *stages[USER_LISTS]; // What draws each of its lists, or NULL.
} user_raster;

typedef struct user_rasters {
    user_raster *items;
    uint32_t count;
    graph_buffer counters, lists[USER_LISTS];
} user_rasters;

typedef struct drawing {
    graph *frame;
    const geometry_job *job;
    uint32_t variant;     // VARIANT_DEPTH_ONLY, VARIANT_LAYERS or 0.
    uint32_t programs;    // A bit for each raster bin that is drawn,
    uint32_t large_lists; // and for each list of large triangles, opaque and masked, that those fill.
    uint32_t phase;
    geometry_lists lists;
    graph_buffer occluders; // Stands for the pyramids too.
    graph_buffer pixels;
    graph_buffer extras; // The traces, or the layers.
    stale_maps maps;
    user_rasters users;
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

// What user_raster.c shares with raster.c.
uint32_t raster_variant(const drawing *state);
bool raster_both_are_ready(graph *frame, const gpu_shader *shader, uint32_t variant, uint32_t option);
bool raster_large_is_ready(const drawing *state, uint32_t masked);
raster_params raster_params_of(const drawing *state);
void raster_bind_targets(const drawing *state, graph_pass *pass);

// Finds the users' shaders that are ready, and adds their bin to those that are drawn. False if any is left out.
bool user_rasters_open(drawing *state);
void user_rasters_make_lists(drawing *state);
void user_rasters_sort(const drawing *state);

// Draws one of each shader's lists, such as USER_PIECES.
void user_rasters_draw(const drawing *state, uint32_t list);
