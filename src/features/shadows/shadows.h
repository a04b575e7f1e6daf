// Shadows of suns and lamps: which maps there are, and which of their tiles must be drawn again.
//
//     mark_needed   the tiles that the picture's pixels look at
//     plan_tiles    those of them that are out of date
//     wipe_tiles    empties them, or restores their still casters
//                   (the caller draws casters into them)
//     sum_tiles     makes what the filter needs of them
//     sun_mask      resolves the cascades to a mask of the picture
#pragma once

#include "base/settings.h"
#include "features/shadows/history.h"
#include "features/shadows/shadows_shared.h"
#include "scene/scene.h"
#include "shading/gbuffer.h"
#include "shading/shadow_map.h"
#include "shading/visibility.h"

typedef struct shadows_settings {
#include "features/shadows/settings.def"
} shadows_settings;

typedef struct shadowed_view {
    const view_shape *shape;
    shadow_history *history;
    bool is_cut;            // Nothing is eased.
    uint32_t hidden_layers; // From its maps.
} shadowed_view;

typedef struct shadows_job {
    const shadows_settings *settings;
    const scene *world;
    const sun_list *suns;
    view_array views;
    const shadowed_view *shadowed; // One for each view.
    visibility seen;
    gbuffer surfaces;
    uint64_t generation; // Anything else that, by changing, makes every map stale.
    float error_px;      // Of the levels of detail, in the picture and in the maps.
    uint32_t sample;     // Varies the filters' noise.
    bool is_still;
    float fog_m; // How far from the eye the air is shadowed too.
} shadows_job;

typedef struct shadow_plan {
    shadow_set set;
    stale_maps stale; // For the caller to draw. Perhaps none.
    graph_buffer jobs, job_list;
} shadow_plan;

shadow_plan shadows_plan(graph *frame, const shadows_job *job);

// Once the stale maps are drawn. Returns the suns' mask; none if no sun casts shadows.
graph_image shadows_finish(graph *frame, const shadows_job *job, const shadow_plan *plan);

// The most that a view's maps take.
uint64_t shadows_texel_count(const shadows_settings *settings, const scene *world, uint2 view_size);
void shadow_history_free(shadow_history *history, gpu *device);
