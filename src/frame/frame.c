// The frame, as a page of plain calls. Features meet only here.
#include "frame/stage.h"

#include "frame/air.h"
#include "frame/bake.h"
#include "frame/calibration.h"

static bool needs_measured_split(const raster_settings *settings)
{
    return settings->mode == RASTER_AUTO && settings->split_px == 0;
}

bool frame_prepare(ql_renderer *renderer, ql_view *const *views, uint32_t count, ql_error *error)
{
    for (uint32_t i = 0; i < count && !renderer->has_measured_split; i++)
        if (needs_measured_split(&views[i]->settings.raster) && !calibrate_raster_split(renderer, error))
            return false;
    return true;
}

geometry_job geometry_of(const stage *at, view_array views, geometry_demand *demand)
{
    const raster_settings *settings = &at->settings->raster;
    raster_split split = {settings->mode == RASTER_AUTO ? settings->split_px : 0, true};
    if (settings->mode == RASTER_COMPUTE || at->settings->debug.view == DEBUG_VIEW_OVERDRAW)
        split = (raster_split){LARGEST_SMALL_PX, false};
    else if (needs_measured_split(settings))
        split = at->renderer->measured_split;
    return (geometry_job){&at->world->scene, views, split, demand, .error_px = at->settings->lod.error_px};
}

// A picture that is not lit has no layers.
static visibility draw_geometry(const stage *at, bool is_lit)
{
    graph_section(at->frame, "geometry");
    uint32_t count = at->batch.count;
    uint32_t samples = at->prepared->samples;
    occluded_view *views = graph_scratch(at->frame, (size_t)count * samples, sizeof *views);
    for (uint32_t i = 0; views && i < count * samples; i++) {
        ql_view *view = at->batch.views[i % count];
        views[i] = (occluded_view){&at->prepared->shapes[i % count], &view->occlusion[i / count],
                                   !view->past.exists && !at->is_repeat};
        if (!at->settings->culling.occlusion)
            occlusion_history_free(views[i].history, at->renderer->device);
    }

    geometry_job job = geometry_of(at, at->prepared->views, &at->renderer->camera_demand);
    job.views.size.z *= samples;
    job.samples = samples;
    job.error_px *= at->prepared->scale; // Detail is chosen for the finished picture.
    job.occluded = at->settings->culling.occlusion ? views : NULL;
    job.is_traced = debug_needs_traces(&at->settings->debug);
    job.layer_count = is_lit ? at->settings->transparency.layers : 0;
    job.layer_demand = &at->renderer->layer_demand;
    return geometry_draw(at->frame, &job);
}

static bool wants_rays(const ql_view *view, ray_detail detail, bool is_for_particles)
{
    const view_settings *settings = &view->settings;
    const ql_world *world = view->world;
    bool has_mid_air =
        world->settings.fog.density > 0 || world->fog_volumes.slots.count > 0 || world->emitters.items.slots.count > 0;
    bool is_baked = view_gi_mode(view) == GI_BAKED || (settings->gi.mode == GI_BAKED && !world->bake.is_judged);
    bool bounces = is_baked ? has_mid_air : settings->gi.mode != GI_OFF;
    bool casts_rays = bounces || settings->shadows.traced || settings->reflections.mode == REFLECTIONS_TRACED ||
                      (probes_are_used(&settings->probes, &world->probes) && (!is_baked || world->probes.lacks_stored));
    return (view_is_drawn(view) || view->wanted_picture) &&
           (is_for_particles || (casts_rays && detail == (settings->gi.mode == GI_TRACED ? RAYS_FULL : RAYS_COARSE)));
}

static ray_frame prepare_rays(graph *frame, ql_world *world, const scene_frame *drawn, ray_detail detail,
                              bool is_for_particles)
{
    ql_point *eyes = graph_scratch(frame, world->views.count + 1, sizeof *eyes);
    uint32_t count = 0;
    bool are_filming = world->renderer->is_offline;
    for (uint32_t i = 0; eyes && i < world->views.count; i++) {
        const ql_view *view = world->views.items[i];
        are_filming &= !view->wanted_picture;
        if (wants_rays(view, detail, is_for_particles))
            eyes[count++] = view->camera.position;
    }
    if (count == 0)
        return (ray_frame){0};
    return rays_prepare(&world->contents, drawn, detail, (ray_eyes){eyes, count, are_filming}, world->renderer->workers,
                        frame);
}

// A still keeps what the real-time views will want again.
static void stream_land(graph *frame, ql_world *world, graph_buffer uploads)
{
    land_eye *eyes = graph_scratch(frame, world->views.count + 1, sizeof *eyes);
    land_turn turn = {frame,       uploads, world->renderer->workers, &world->renderer->log, &world->settings.land,
                      .eyes = eyes};
    for (uint32_t i = 0; i < world->views.count; i++)
        turn.is_still |= world->views.items[i]->wanted_picture != NULL;
    for (uint32_t i = 0; eyes && world->contents.lands.items.count > 0 && i < world->views.count; i++) {
        const ql_view *view = world->views.items[i];
        bool is_live = view_is_drawn(view) && (view->is_live || !turn.is_still);
        view_shape shape = view_shape_of(view);
        if (is_live || view->wanted_picture)
            eyes[turn.eye_count++] = land_eye_of(&shape, view_land_error_px(view), is_live);
    }
    lands_update(&world->contents, &turn);
    wind_update(&world->contents, &world->settings.wind,
                world->views.count > 0 ? world->views.items[0]->camera.position : (ql_point){0});
}

void frame_update_world(graph *frame, ql_world *world, bool needs_light, world_frame *shared)
{
    graph_allow_overlap(frame, false);
    graph_section(frame, "update");
    if (!shared->exposures.resource) {
        shared->exposures = graph_buffer_with(frame, NULL, 0);
        shared->scene.uploads = graph_buffer_with(frame, NULL, 0);
        if (needs_light)
            shared->reflectance_table = reflectance_table_use(frame, &world->renderer->reflectance);
    }
    scene_pose_all(&world->contents, world->renderer->workers);
    stream_land(frame, world, shared->scene.uploads);
    update_weather(frame, world, shared->scene.uploads);
    shared->particles = plan_particles(frame, world, shared->scene.uploads);
    cloths_update(&world->contents, frame);
    const bake_turn baking = bake_turn_of(frame, world);
    bake_follow_scene(frame, &world->bake, &baking);
    shared->scene = scene_upload(&world->contents, frame, shared->scene.uploads);
    cloths_step(&world->contents, &shared->scene, frame);
    waters_update(waters_of(world));
    coats_update(&world->coats, &world->contents);
    for (ray_detail detail = 0; detail < RAY_DETAILS; detail++) {
        shared->rays[detail] = (ray_frame){0};
        bool is_for_particles = detail == RAYS_COARSE && shared->particles.meets_world;
        if (needs_light || is_for_particles)
            shared->rays[detail] = prepare_rays(frame, world, &shared->scene, detail, is_for_particles);
    }

    graph_section(frame, "particles");
    particles_move(frame, &shared->particles, &world->contents, &shared->scene, &shared->rays[RAYS_COARSE]);
    graph_section(frame, "update");
    scene_fit_tree(&world->contents, frame, &shared->scene);

    draw_shelters(frame, world, &shared->scene);

    // The sky is made while the geometry is drawn.
    graph_allow_overlap(frame, true);
    graph_section_aside(frame, "sky");
    if (needs_light) {
        update_sky(frame, world, shared);
        weather_face_sun(&world->contents, &shared->suns);
    }

    // Only now is it known whether dynamic light must stand in for the bake.
    if (needs_light && baking.eye_count > 0) {
        graph_allow_overlap(frame, false);
        graph_section(frame, "update");
        baked_daylight outdoors = daylight_of(world, shared);
        bake_judge(frame, &world->bake, &baking, &outdoors, shared->scene.uploads);
        if (!shared->rays[RAYS_COARSE].tables)
            shared->rays[RAYS_COARSE] = prepare_rays(frame, world, &shared->scene, RAYS_COARSE, false);
    }
}

static void answer_queries(const stage *at, visibility seen)
{
    graph_section(at->frame, "queries");
    queried_view *views = graph_scratch(at->frame, at->batch.count, sizeof *views);
    for (uint32_t i = 0; views && i < at->batch.count; i++)
        views[i] = (queried_view){&at->prepared->shapes[i], &at->batch.views[i]->queries};
    if (views)
        queries_answer(at->frame,
                       &(queries_job){&at->renderer->queries, &at->world->scene, at->prepared->views, views, seen});
}

water_layer draw_water(const stage *at, const resolve_job *seen)
{
    graph_section_aside(at->frame, "water");
    return water_draw(at->frame,
                      &(water_job){&at->settings->water, waters_of(at->batch.views[0]->world), seen->views,
                                   at->prepared->shapes, seen->seen, seen->footprint_px, at->world->suns.count > 0,
                                   .rain = at->batch.views[0]->world->settings.weather.rain});
}

graph_image frame_draw_batch(graph *frame, const world_frame *world, view_batch batch, const still_sample *still,
                             batch_frame *prepared)
{
    const view_settings *settings = &batch.views[0]->settings;
    bool is_lit = still->aov <= QL_AOV_RADIANCE;
    bool is_filtered = still->is_still && is_lit && settings->aa.mode != AA_NONE;
    const view_sampling sampling = {
        .is_real_time = !still->is_still,
        .jitter_px = is_filtered ? still_jitter_px(&settings->still, still->number) : GLMS_VEC2_ZERO,
        .samples = is_lit && settings->aa.mode == AA_MSAA && still->matte_screen == MATTE_NONE ? MULTISAMPLES : 1,
        .is_shown = still->aov == QL_AOV_DISPLAY && still->matte_screen != MATTE_WHITE &&
                    (!still->is_still || still->number + 1 == settings->still.samples)};

    *prepared = views_prepare(frame, batch, &sampling);
    if (!prepared->shapes)
        return (graph_image){0};
    const stage at = {frame, batch.views[0]->world->renderer, world, batch, prepared, settings, still->number > 0};
    view_array views = prepared->views;

    // A cut, or a path-traced picture, meters in mid-frame; and every pass reads the exposure.
    graph_allow_overlap(frame,
                        is_lit && !prepared->has_cut && settings->gi.mode != GI_TRACED && !settings->debug.in_turn);

    resolve_job seen = {&world->scene,
                        views,
                        draw_geometry(&at, is_lit),
                        1,
                        .is_forward = is_lit && (settings->pipeline == PIPELINE_FORWARD || prepared->samples > 1),
                        .record_demand = &at.renderer->record_demand};
    if (is_filtered)
        seen.footprint_px = still_footprint_px(&settings->still);
    else if (prepared->is_temporal)
        seen.footprint_px = TEMPORAL_FOOTPRINT_PX * prepared->scale;

    answer_queries(&at, seen.seen);

    graph_section(frame, "resolve");
    if (!is_lit) {
        read_data(&at, &seen, still->data);
        return (graph_image){0};
    }
    gbuffer surfaces;
    graph_image color = light_surfaces(&at, &seen, still, &surfaces);
    graph_allow_overlap(frame, false);

    const screen_job screen = {&batch.views[0]->passes, &world->scene, views, seen.seen, surfaces, world->exposures};
    const graph_image *memories = NULL;
    if (still->is_still)
        color = finish_sample(&at, color, &screen, still);
    else
        memories = finish_frame(&at, color, &screen);

    if (prepared->is_shown) {
        screen_shade_display(frame, &screen, prepared->pictures);
        debug_show(frame, &settings->debug, views, seen.seen, prepared->pictures);
        annotate(&at, surfaces, memories);
    }
    return color;
}
