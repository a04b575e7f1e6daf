// The frame.
#pragma once

#include "frame/views.h"

// What is done once a frame for a world, whatever its views.
typedef struct world_frame {
    scene_frame scene;
    ray_frame rays[RAY_DETAILS];
    sun_list suns;
    sky_frame sky;
    clouds_frame clouds;
    particle_frame particles;
    graph_image reflectance_table;
    graph_buffer exposures; // Stands for every view's gpu_exposure, in the graph's ordering.
} world_frame;

enum {
    AOV_COUNT = QL_AOV_VELOCITY + 1
};

// One sample of a still. A zeroed one is a real-time frame.
typedef struct still_sample {
    bool is_still;
    ql_aov aov;
    uint32_t number;
    gpu_bitmap **sum;

    // A transparent still is drawn before a white screen, and then before a black one.
    uint32_t matte_screen;
    gpu_bitmap **white_sum;

    // Each AOV of data that has a buffer here is read back to it.
    const gpu_buffer *data;
} still_sample;

// Does what must come before a frame with these views in it: the raster split is measured if one of them needs it.
bool frame_prepare(ql_renderer *renderer, ql_view *const *views, uint32_t count, ql_error *error);

// `shared` holds what all worlds share in this frame. It starts zeroed, and is filled for each world in turn.
void frame_update_world(graph *frame, ql_world *world, bool needs_light, world_frame *shared);

// Returns a still's sum, with a layer for each view. Finished pictures are left in `prepared->pictures` instead.
graph_image frame_draw_batch(graph *frame, const world_frame *world, view_batch batch, const still_sample *still,
                             batch_frame *prepared);

// A real-time frame of every view that is drawn. It goes to `image`, unless that is NULL, or else to the window.
bool frame_draw_all(ql_renderer *renderer, const ql_vulkan_image *image, ql_error *error);
