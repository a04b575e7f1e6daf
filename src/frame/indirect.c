// The light that comes from all round: bounced, or the sky's alone.
#include "frame/stage.h"

static void forget_unused_light(const stage *at)
{
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        if (at->settings->gi.mode != GI_DYNAMIC)
            gi_history_free(&view->bounce, at->renderer->device);
        if (at->settings->gi.mode != GI_TRACED)
            gpu_buffer_destroy(at->renderer->device, &view->paths.means);
    }
}

gi_result light_indirectly(const stage *at, visibility seen, gbuffer surfaces, const still_sample *still,
                           const lighting *light)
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
    graph_section(at->frame, "bounce");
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

    graph_section(at->frame, "probes");
    const probes_job job = {.settings = &at->settings->probes,
                            .probes = &at->batch.views[0]->world->probes,
                            .scene = &at->world->scene,
                            .rays = &at->world->rays[RAYS_COARSE],
                            .light = light,
                            .viewers = viewers,
                            .viewer_count = at->batch.count,
                            .bounces = at->settings->gi.mode == GI_DYNAMIC,
                            .is_still = still->is_still,
                            .is_repeat = at->is_repeat};
    return probes_update(at->frame, &job);
}
