// The suns' shadow cascades: where each lies, and which must be drawn again.
#pragma once

#include "base/settings.h"
#include "scene/scene.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct shadows_settings {
#include "features/shadows/settings.def"
} shadows_settings;

// What a view keeps between frames. Starts zeroed.
typedef struct shadow_history {
    gpu_bitmap *maps;
    uint64_t contents[MOST_SHADOWED_SUNS * CASCADE_COUNT]; // A hash of all that each layer was drawn from.
} shadow_history;

typedef struct shadowed_view {
    const view_shape *shape;
    shadow_history *history;
} shadowed_view;

typedef struct shadows_job {
    const shadows_settings *settings;
    const scene *world;
    const sun_list *suns;
    const shadowed_view *views;
    uint32_t view_count;
    uint64_t generation; // Anything else that, by changing, makes every map stale.
    float error_px;      // Of the levels of detail that the maps are drawn with, in texels.
} shadows_job;

typedef struct shadow_plan {
    sun_shadows shadows;
    view_array stale; // For the caller to draw into `shadows.maps`. Perhaps none.
} shadow_plan;

uint32_t shadows_resolution(const shadows_settings *settings, uint2 view_size);
shadow_plan shadows_plan(graph *frame, const shadows_job *job);
void shadow_history_free(shadow_history *history, gpu *device);
