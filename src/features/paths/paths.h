// The path tracer: a progressive picture of the full-detail scene, with the rasteriser's materials, lights and sky.
#pragma once

#include "scene/rays/rays.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

// A view's. A zeroed one is empty.
typedef struct path_history {
    gpu_buffer means;
    uint32_t paths_held, next_path;
    uint64_t signature;
} path_history;

typedef struct path_member {
    path_history *history;
    uint64_t signature; // Of all that its picture depends on. While that stays, paths add up.
    bool is_cut;
} path_member;

typedef struct paths_job {
    const scene *world;
    const ray_frame *rays;
    const lighting *light; // Its sky, suns and table.
    view_array views;
    const path_member *members;
    uint32_t path_count;
    graph_buffer exposures;
    bool is_still; // Then the picture has this frame's paths alone, and is in cd/m².

    // Where a camera sees water, the G-buffer has its surface, and this is as shading/veil.glsl has it; or none.
    gbuffer surfaces;
    graph_image water;
    visibility particles;  // Only if some of what was drawn may be particles, which are in no tree.
    uint32_t matte_screen; // Seen in the sky's place, directly and through glass.
} paths_job;

// A small picture in cd/m² with little noise, to meter.
graph_image paths_preview(graph *frame, const paths_job *job);

// A lit picture.
graph_image paths_trace(graph *frame, const paths_job *job);
