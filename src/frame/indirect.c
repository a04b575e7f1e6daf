// The light that comes from all round: bounced, or the sky's alone.
#include "frame/bake.h"
#include "frame/stage.h"

static void forget_unused_light(const stage *at)
{
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        if (view_gi_mode(view) != GI_DYNAMIC)
            gi_history_free(&view->bounce, at->renderer->device);
        if (at->settings->gi.mode != GI_TRACED)
            gpu_buffer_destroy(at->renderer->device, &view->paths.means);
    }
}

// Shadows reach at least 500 m, unless they are told not to.
static bool cascades_may_end(const stage *at)
{
    const float sure_m = 400;
    const ql_bounds *bounds = &at->world->scene.source->bounds;
    bool may_end = at->settings->shadows.distance_m > 0;
    for (uint32_t i = 0; i < at->batch.count; i++)
        may_end |= glms_vec3_norm(point_offset(bounds_centre(bounds), at->prepared->shapes[i].position)) +
                       bounds_radius(bounds) >
                   sure_m;
    return may_end && at->settings->shadows.enabled;
}

// A lightmap holds its own occlusion, so that is found only if something has none.
static gi_result light_from_bake(const stage *at, visibility seen, const ao_job *occlusion, const lighting *light,
                                 graph_image *shadowmask)
{
    const world_bake *bake = &at->batch.views[0]->world->bake;
    baked_light_job job = {bake,
                           &at->world->scene,
                           light,
                           at->prepared->views,
                           at->prepared->shapes,
                           seen,
                           occlusion->surfaces,
                           .error_px = at->settings->lod.error_px * at->prepared->scale,
                           .wants_shadowmask = cascades_may_end(at)};
    if (bake_leaves_some_out(bake, at->world->scene.source))
        job.unbaked = ao_shade_sky(at->frame, occlusion, light);

    graph_section(at->frame, "baked");
    baked_images found = baked_light_look_up(at->frame, &job);
    *shadowmask = found.shadowmask;
    return (gi_result){{[GATHER_SOLID] = found.solid, [GATHER_LAYER] = found.layer}};
}

gi_result light_indirectly(const stage *at, visibility seen, gbuffer surfaces, const still_sample *still,
                           const lighting *light, graph_image *shadowmask)
{
    const view_settings *settings = at->settings;
    view_array views = at->prepared->views;
    forget_unused_light(at);
    gi_member *members = graph_scratch(at->frame, at->batch.count, sizeof *members);
    if (!members || settings->gi.mode == GI_TRACED || at->world->scene.source->census.total == 0)
        return (gi_result){0};

    graph_section(at->frame, "ao");
    const ao_job occlusion = {&settings->ao, views, surfaces, sample_number(at, still)};
    if (settings->gi.mode == GI_OFF)
        return (gi_result){{ao_shade_sky(at->frame, &occlusion, light)}};
    if (view_gi_mode(at->batch.views[0]) == GI_BAKED)
        return light_from_bake(at, seen, &occlusion, light, shadowmask);

    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        members[i] = (gi_member){&at->prepared->shapes[i], &view->bounce, !view->is_metered,
                                 still->is_still ? 0 : view->first_frame};
    }
    const gi_job bounce = {.settings = &settings->gi,
                           .world = at->world->scene.source,
                           .rays = &at->world->rays[RAYS_COARSE],
                           .light = light,
                           .views = views,
                           .full_size = at->batch.views[0]->size,
                           .members = members,
                           .seen = seen,
                           .surfaces = surfaces,
                           .detail =
                               ao_find_detail(at->frame, &occlusion, gi_blur_px(at->frame, &settings->gi, views.size)),
                           .error_px = settings->lod.error_px,
                           .still_sample = still->number,
                           .still_samples = still->is_still ? settings->still.samples : 0};
    graph_section_aside(at->frame, "bounce");
    return gi_gather(at->frame, &bounce);
}

probe_bins gather_probes(const stage *at, const still_sample *still, const lighting *light)
{
    probe_viewer *viewers = graph_scratch(at->frame, at->batch.count, sizeof *viewers);
    if (!viewers)
        return (probe_bins){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        const ql_view *view = at->batch.views[i];
        viewers[i] = (probe_viewer){&at->prepared->full_shapes[i], view->birth, !view->is_metered};
    }

    graph_section_aside(at->frame, "probes");
    const probes_job job = {.settings = &at->settings->probes,
                            .probes = &at->batch.views[0]->world->probes,
                            .scene = &at->world->scene,
                            .rays = &at->world->rays[RAYS_COARSE],
                            .maps = graph_buffer_with(at->frame, NULL, 0),
                            .light = light,
                            .viewers = viewers,
                            .viewer_count = at->batch.count,
                            .stored = view_gi_mode(at->batch.views[0]) == GI_BAKED
                                          ? baked_probes_list(at->frame, &at->batch.views[0]->world->bake)
                                          : (stored_probes){0},
                            .bounces = at->settings->gi.mode != GI_OFF,
                            .is_still = still->is_still,
                            .is_repeat = at->is_repeat};
    return probes_update(at->frame, &job);
}
