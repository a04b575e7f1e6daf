// The frame, as a page of plain calls. Features meet only here.
#include "frame/frame.h"

#include "features/contact/contact.h"
#include "features/deferred/deferred.h"
#include "features/film/film.h"
#include "frame/calibration.h"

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

static geometry_job geometry_of(const stage *at, view_array views, geometry_demand *demand)
{
    const raster_settings *settings = &at->settings->raster;
    raster_split split = {settings->mode == RASTER_AUTO ? settings->split_px : 0, true};
    if (settings->mode == RASTER_COMPUTE || at->settings->debug.view == DEBUG_VIEW_OVERDRAW)
        split = (raster_split){LARGEST_SMALL_PX, false};
    else if (needs_measured_split(settings))
        split = at->renderer->measured_split;
    return (geometry_job){&at->world->scene, views, split, demand, .error_px = at->settings->lod.error_px};
}

static visibility draw_geometry(const stage *at)
{
    graph_section(at->frame, "geometry");
    occluded_view *views = graph_scratch(at->frame, at->batch.count, sizeof *views);
    for (uint32_t i = 0; views && i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        views[i] = (occluded_view){&at->prepared->shapes[i], &view->occlusion, !view->past.exists && !at->is_repeat};
        if (!at->settings->culling.occlusion)
            occlusion_history_free(views[i].history, at->renderer->device);
    }

    geometry_job job = geometry_of(at, at->prepared->views, &at->renderer->camera_demand);
    job.occluded = at->settings->culling.occlusion ? views : NULL;
    job.is_traced = debug_needs_traces(&at->settings->debug);
    return geometry_draw(at->frame, &job);
}

void frame_update_world(graph *frame, ql_world *world, bool needs_light, world_frame *shared)
{
    graph_section(frame, "update");
    if (!shared->exposures.resource) {
        shared->exposures = graph_buffer_with(frame, NULL, 0);
        shared->scene.uploads = graph_buffer_with(frame, NULL, 0);
        if (needs_light)
            shared->reflectance_table = reflectance_table_use(frame, &world->renderer->reflectance);
    }
    shared->scene = scene_upload(&world->contents, frame, shared->scene.uploads);

    graph_section(frame, "sky");
    if (needs_light)
        shared->sky = sky_update(frame, &world->sky, &world->settings.sky, &world->contents, &shared->suns);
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

// Returns the suns' mask.
static graph_image draw_shadows(const stage *at, gbuffer surfaces, uint32_t sample, shadow_set *drawn)
{
    graph_section(at->frame, "shadows");
    shadowed_view *views = graph_scratch(at->frame, at->batch.count, sizeof *views);
    if (!views)
        return (graph_image){0};
    for (uint32_t i = 0; i < at->batch.count; i++) {
        ql_view *view = at->batch.views[i];
        views[i] = (shadowed_view){&at->prepared->shapes[i], &view->shadows, !view->is_metered};
    }

    ql_renderer *renderer = at->renderer;
    uint64_t mishaps =
        (uint64_t)renderer->shadow_demand.overflows + renderer->partial_shadows + graph_failures(at->frame);
    const shadows_job job = {&at->settings->shadows,
                             at->world->scene.source,
                             &at->world->suns,
                             at->prepared->views,
                             views,
                             surfaces,
                             mishaps,
                             at->settings->lod.error_px,
                             sample};
    shadow_plan plan = shadows_plan(at->frame, &job);
    geometry_job casters = geometry_of(at, (view_array){0}, &renderer->shadow_demand);
    renderer->partial_shadows += !geometry_draw_casters(at->frame, &casters, &plan.stale);

    *drawn = plan.set;
    return shadows_finish(at->frame, &job, &plan);
}

static lamp_grid bin_lamps(const stage *at, const shadow_set *shadows, graph_buffer exposures)
{
    graph_section(at->frame, "lights");
    return lamps_bin(at->frame, &(lamps_job){&at->world->scene, at->prepared->views, at->prepared->shapes,
                                             &at->renderer->lamps, shadows, exposures});
}

// Lights the G-buffer. A view that was cut has no exposure to go by, so a few of its pixels are lit first, to meter.
static graph_image light_surfaces(const stage *at, gbuffer surfaces, const still_sample *still)
{
    const world_frame *world = at->world;
    view_array views = at->prepared->views;
    lighting light = {&world->suns, world->sky, .reflectance_table = world->reflectance_table};
    graph_image sun_mask = draw_shadows(at, surfaces, still->number, &light.shadows);
    const contact_job contact = {views, surfaces, &light};
    graph_section(at->frame, "contact");
    if (at->settings->shadows.contact)
        contact_shade_suns(at->frame, &contact, sun_mask);

    if (at->prepared->has_cut) {
        // Radiance must not depend on the exposure settings, and lamps with no range depend on the exposure.
        const exposure_settings automatic = {0};
        light.lamps = bin_lamps(at, &light.shadows, (graph_buffer){0});
        graph_section(at->frame, "meter");
        graph_image samples = deferred_shade(
            at->frame, &(deferred_job){views, surfaces, sun_mask, &light, .size = exposure_grid(views.size)});
        exposure_meter(at->frame, still->aov == QL_AOV_RADIANCE ? &automatic : &at->settings->exposure, views, samples,
                       world->exposures);
    }

    if (!at->prepared->has_cut || world->scene.source->unranged_lamp_count > 0)
        light.lamps = bin_lamps(at, &light.shadows, world->exposures);
    graph_section(at->frame, "shade");
    graph_buffer exposures = still->is_still ? (graph_buffer){0} : world->exposures;
    graph_image chiefs = {0};
    if (at->settings->shadows.contact && light.shadows.has_lamps)
        chiefs = graph_image_create(at->frame, "chief_lamps", (gpu_bitmap_desc){GPU_R32UI, .size = views.size});
    graph_image color =
        deferred_shade(at->frame, &(deferred_job){views, surfaces, sun_mask, &light, exposures, views.size, chiefs});

    graph_section(at->frame, "contact");
    contact_shade_lamps(at->frame, &contact, chiefs, color, exposures);
    return color;
}

graph_image frame_draw_batch(graph *frame, const world_frame *world, view_batch batch, const still_sample *still,
                             batch_frame *prepared)
{
    const view_settings *settings = &batch.views[0]->settings;
    bool is_lit = still->aov <= QL_AOV_RADIANCE;
    bool is_averaged = still->is_still && is_lit;
    bool is_shown = still->aov == QL_AOV_DISPLAY && (!still->is_still || still->number + 1 == settings->still.samples);

    *prepared = views_prepare(
        frame, batch, is_averaged ? still_jitter_px(&settings->still, still->number) : GLMS_VEC2_ZERO, is_shown);
    if (!prepared->shapes)
        return (graph_image){0};
    const stage at = {frame, batch.views[0]->world->renderer, world, batch, prepared, settings, still->number > 0};
    view_array views = prepared->views;

    resolve_job seen = {&world->scene, views, draw_geometry(&at),
                        is_averaged ? still_footprint_px(&settings->still) : 1};

    answer_queries(&at, seen.seen);

    graph_section(frame, "resolve");
    if (!is_lit)
        return resolve_aov(frame, &seen, still->aov, &settings->aov);
    graph_image color = light_surfaces(&at, resolve_gbuffer(frame, &seen), still);

    graph_section(frame, "image");
    if (still->is_still)
        color =
            still_accumulate(frame, views, color, still->aov == QL_AOV_DISPLAY ? world->exposures : (graph_buffer){0},
                             still->number, still->sum);
    else
        exposure_adapt(frame, &settings->exposure, views, color, world->exposures);

    if (is_shown) {
        film_develop(frame, views, color, still->is_still ? FILM_RADIANCE : FILM_EXPOSED, world->exposures,
                     prepared->pictures);
        debug_show(frame, &settings->debug, views, seen.seen, prepared->pictures);
    }
    return color;
}

bool frame_draw_all(ql_renderer *renderer, ql_error *error)
{
    // A view's first frame waits for its pipelines, since there is nothing earlier to go on showing.
    bool is_first = false;
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        const ql_world *world = renderer->worlds.items[w];
        if (!frame_prepare(renderer, world->views.items, world->views.count, error))
            return false;
        for (uint32_t i = 0; i < world->views.count; i++)
            is_first |= world->views.items[i]->picture_size.x == 0;
    }

    graph *frame = renderer->frame;
    graph_begin(frame, is_first);
    world_frame shared = {0};
    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        ql_world *world = renderer->worlds.items[w];
        if (world->views.count > 0)
            frame_update_world(frame, world, true, &shared);

        for (uint32_t done = 0; done < world->views.count;) {
            view_batch batch = views_take_batch(world->views.items + done, world->views.count - done);
            frame_draw_batch(frame, &shared, batch, &(still_sample){0}, &(batch_frame){0});
            done += batch.count;
        }
    }

    bool submitted = graph_submit(frame, error);
    for (uint32_t w = 0; submitted && w < renderer->worlds.count; w++) {
        const ql_world *world = renderer->worlds.items[w];
        for (uint32_t i = 0; i < world->views.count; i++) {
            view_end_frame(world->views.items[i]);
            world->views.items[i]->is_metered = true;
            world->views.items[i]->picture_size = world->views.items[i]->size;
        }
    }
    return submitted;
}
