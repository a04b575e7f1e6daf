// Fog, by height and in volumes, lit and shadowed. docs/fog.md describes it.
//
//     fog_columns     how far each column of froxels can be seen
//     fog_ambient     light from all round, by rays
//     light_froxels   one sample of the light in each froxel
//     fill_froxels    that over frames, and the fog itself
//     sum_froxels     from the eye outward
//
// or march_fog and blur_march in place of the last three.
#pragma once

#include "base/settings.h"
#include "features/fog/volumes.h"
#include "scene/rays/rays.h"
#include "shading/lighting.h"

typedef struct fog_settings {
#include "features/fog/settings.def"
} fog_settings;

enum {
    FOG_MOST_VIEWS = GPU_MAX_LAYERS / FOG_SLICES // In one batch.
};

// What a view keeps. Starts zeroed.
typedef struct fog_history {
    gpu_bitmap *light[2], *ambient[2];
    gpu_fog_slicing slicing;
    uint32_t age, failures;
    bool is_live; // The last frame that was drawn can be built on.
} fog_history;

typedef struct fogged_view {
    fog_history *history;
    seen_volumes volumes;
    gpu_fog_slicing slicing;
    bool is_cut;
    graph_image ambient; // With none, nothing hides the sky.
} fogged_view;

typedef struct fog_job {
    uint32_t method; // SHAFTS_FROXELS or SHAFTS_SCREEN.
    float detail;
    view_array views;
    fogged_view *members;
    const lighting *light;
    graph_image depth, tiles;
    graph_buffer exposures;
    uint32_t still_sample;
    bool is_still, is_temporal;
} fog_job;

gpu_height_fog fog_describe(const fog_settings *settings);

// Reaches as far as the scene casts shadows that show, or as `distance_m` says unless that is 0.
gpu_fog_slicing fog_slice_view(const fog_settings *settings, const view_shape *shape, float scene_m,
                               const seen_volumes *volumes, float distance_m);

// Fills each member's `ambient`. It needs only the sky and the suns of the light.
void fog_find_ambient(graph *frame, const fog_job *job, const ray_frame *rays);

// Fills `lit`, and returns the image that it names.
graph_image fog_light(graph *frame, const fog_job *job, gpu_lit_fog *lit);
void fog_history_free(fog_history *history, gpu *device);
