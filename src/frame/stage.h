// What the parts of the frame share.
#pragma once

#include "frame/frame.h"

// What the stages of one batch share.
typedef struct stage {
    graph *frame;
    ql_renderer *renderer;
    const world_frame *world;
    view_batch batch;
    const batch_frame *prepared;
    const view_settings *settings;
    bool is_repeat; // A still's later sample.
} stage;

// Only a world with a clock has nights.
static inline exposure_settings stage_exposure(const stage *at)
{
    exposure_settings exposure = settings_exposure(at->settings);
    exposure.night_ev = at->world->sky.has_clock ? exposure.night_ev : 0;
    exposure.spares_sky = at->world->sky.has_clock || at->world->clouds.field;
    exposure.is_sky_white = at->world->clouds.field || at->batch.views[0]->world->settings.fog.density > 0;
    return exposure;
}

// Changes from frame to frame only where frames are averaged.
static inline uint32_t sample_number(const stage *at, const still_sample *still)
{
    const ql_view *view = at->batch.views[0];
    return at->prepared->is_temporal ? view->first_frame + view->temporal.age : still->number;
}

geometry_job geometry_of(const stage *at, view_array views, geometry_demand *demand);

water_layer draw_water(const stage *at, const resolve_job *seen);

// Reads back each picture of data whose buffer is mapped.
void read_data(const stage *at, const resolve_job *seen, const gpu_buffer *data);

// The first goes before the scene's upload, and the second after.
void update_weather(graph *frame, ql_world *world, graph_buffer uploads);
void draw_shelters(graph *frame, ql_world *world, const scene_frame *drawn);

graph_buffer draw_fall(const stage *at, const lighting *light, const water_layer *water, gbuffer surfaces);

// Before the scene's upload.
particle_frame plan_particles(graph *frame, ql_world *world, graph_buffer uploads);

// The job needs only its light, and what else the pixels show.
void draw_sprites(const stage *at, sprites_job job, const still_sample *still, gbuffer *surfaces, graph_image color);

// From the visibility buffer to a lit picture, as lit_picture_create describes it. Also gives the G-buffer.
graph_image light_surfaces(const stage *at, const resolve_job *seen, const still_sample *still, gbuffer *surfaces);

// `light` needs only its sky and suns. A bake may also give a shadowmask.
gi_result light_indirectly(const stage *at, visibility seen, gbuffer surfaces, const still_sample *still,
                           const lighting *light, graph_image *shadowmask);

// The same.
probe_bins gather_probes(const stage *at, const still_sample *still, const lighting *light);

// What light_surfaces gives, from the path tracer. The job needs no members.
graph_image trace_surfaces(const stage *at, paths_job job);

// From a lit picture to the views' finished pictures, in real time. Returns TAA's memories, or NULL.
const graph_image *finish_frame(const stage *at, graph_image lit, const screen_job *screen);

// Adds a lit picture to a still, and returns the sum. The last sample of a display picture also develops it.
graph_image finish_sample(const stage *at, graph_image lit, const screen_job *screen, const still_sample *still);

// Paints outlines, debug lines and overlays on the views' finished pictures. The visibility buffer does not outlast it.
void annotate(const stage *at, gbuffer surfaces, const graph_image *memories);
