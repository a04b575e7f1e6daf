// Bounce light. docs/indirect-light.md describes it.
//
// Short rays from a coarse grid of pixels find what is near. Probes, which exist only where rays have asked for them,
// give what is far, and every later bounce.
#pragma once

#include "base/settings.h"
#include "features/gi/gi_shared.h"
#include "scene/rays/rays.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct gi_settings {
#include "features/gi/settings.def"
} gi_settings;

enum {
    GI_DYNAMIC,
    GI_OFF,
    GI_TRACED,
    GI_BAKED,
};

// A view's. A zeroed one is empty.
typedef struct gi_history {
    gpu_buffer probes;
    gpu_buffer grids[GATHER_KINDS][2]; // This frame's, and the last one's.
    uint2 grid_sizes[GATHER_KINDS];
    uint32_t bucket_count, round, failures;
    float least_spacing_m;
    ql_point eye;
} gi_history;

typedef struct gi_member {
    const view_shape *shape;
    gi_history *history;
    bool is_cut;
    uint32_t first_round; // After a cut. It picks the rays.
} gi_member;

typedef struct gi_job {
    const gi_settings *settings;
    const scene *world;
    const ray_frame *rays;
    const lighting *light; // Its sky and suns.
    view_array views;
    uint2 full_size; // Before any scaling.
    const gi_member *members;
    visibility seen;
    gbuffer surfaces;
    graph_image detail;                   // From ao_find_detail, or none.
    float error_px;                       // Of the drawn levels of detail.
    uint32_t still_sample, still_samples; // Both 0 in real time.
} gi_job;

// Each is as indirect.glsl has it, or none.
typedef struct gi_result {
    graph_image lit[GATHER_KINDS];
} gi_result;

// Views in one batch. Each takes up to 50 MB while it is drawn.
enum {
    GI_MOST_VIEWS = 32
};

// How near things must be in the picture for the grid to blur what they hide.
float gi_blur_px(const graph *frame, const gi_settings *settings, uint3 size);

gi_result gi_gather(graph *frame, const gi_job *job);
void gi_history_free(gi_history *history, gpu *device);
