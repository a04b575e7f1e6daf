// The shadow passes, in order.
#include "features/shadows/lamp_choice.h"
#include "features/shadows/maps.h"

#include <xxhash.h>

extern const gpu_shader shader_mark_needed, shader_plan_tiles, shader_wipe_tiles, shader_sum_tiles, shader_sun_mask;

// The camera's surface and the map's both stray by up to the error, but seldom by all of it and in opposite ways.
static const float gap_per_error = 0.6f;

uint64_t shadows_texel_count(const shadows_settings *settings, const scene *world, uint2 view_size)
{
    uint64_t cascade_px = cascade_size(settings, view_size);
    uint64_t atlas_px = world->casting_lamp_count > 0 ? atlas_size(settings, view_size) : 0;
    return CLAMP(world->suns.count, 1, MOST_SHADOWED_SUNS) * cascades_used(world) * cascade_px * cascade_px +
           atlas_px * atlas_px;
}

void shadow_history_free(shadow_history *history, gpu *device)
{
    maps_free(&history->sun_maps, device);
    maps_free(&history->lamp_maps, device);
    lamp_history_free(&history->lamps);
}

static uint64_t epoch_of(const scene *world)
{
    bool deforms = world->census.deformed > 0;
    return XXH3_64bits_withSeed(&(double){deforms ? world->time_s : 0}, sizeof(double), world->revision);
}

static gpu_view_shadows plan_view(map_batch *batch, const shadowed_view *view, sparse_lamps *sparse)
{
    batch->hidden_layers = view->hidden_layers;
    float pixel = 1 / view->shape->focal_px;
    gpu_view_shadows planned = {.cascades = cascades_plan(batch, view),
                                .pixel_m = view->shape->orthographic ? pixel : 0,
                                .pixel_per_m = view->shape->orthographic ? 0 : pixel,
                                .gap = gap_per_error * batch->job->error_px,
                                .hidden_layers = view->hidden_layers};
    planned.lamps = lamp_shadows_plan(batch, view, &planned.lamp_count, sparse);
    return planned;
}

static gpu_address upload_changes(graph *frame, const caster_log *log, uint32_t count)
{
    caster_change *changes;
    gpu_address address = graph_constants_mapped(frame, count * sizeof *changes, (void **)&changes);
    for (uint32_t i = 0; changes && i < count; i++)
        changes[i] = log->changes[(log->change_count - 1 - i) % LOGGED_CHANGES];
    return address;
}

static void over_tiles(graph_pass *pass, const shadow_plan *plan)
{
    graph_write_buffer(pass, plan->stale.tiles);
    graph_read_buffer(pass, plan->jobs);
    for (uint32_t i = 0; i < plan->stale.image_count; i++)
        graph_write(pass, plan->stale.images[i]);
    GRAPH_INDIRECT(pass, plan->job_list, 0, tile_params, .maps = plan->stale.maps,
                   .jobs = graph_address(plan->job_list));
}

static void plan_tiles(const map_batch *batch, shadow_plan *plan)
{
    graph *frame = batch->frame;
    uint32_t count = batch->plans.count;
    plan->stale = (stale_maps){graph_constants(frame, batch->views.items, count * sizeof(gpu_view)),
                               graph_constants(frame, batch->maps.items, count * sizeof(gpu_shadow_map)),
                               count,
                               batch->images,
                               batch->image_count,
                               plan->set.tiles};
    plan->jobs = graph_buffer_create(frame, "tile_jobs", batch->tile_count * sizeof(tile_job));
    gpu_list list = list_empty(graph_address(plan->jobs), batch->tile_count, 1);
    plan->job_list = graph_buffer_with(frame, &list, sizeof list);

    graph_pass *pass = graph_compute(frame, &shader_plan_tiles);
    graph_write_buffer(pass, plan->set.tiles);
    graph_write_buffer(pass, plan->jobs);
    GRAPH_DISPATCH(pass, ((uint3){count * MAP_MOST_TILES, 1, 1}), tile_params, .views = plan->stale.views,
                   .maps = plan->stale.maps,
                   .plans = graph_constants(frame, batch->plans.items, count * sizeof(map_plan)),
                   .changes = upload_changes(frame, &batch->job->world->casters, batch->most_changes),
                   .jobs = graph_write_buffer(pass, plan->job_list));
    over_tiles(graph_compute(frame, &shader_wipe_tiles), plan);
}

shadow_plan shadows_plan(graph *frame, const shadows_job *job)
{
    uint32_t count = job->views.size.z;
    if (!job->settings->enabled || bounds_is_empty(&job->world->bounds) ||
        job->suns->shadowed_count + job->world->casting_lamp_count == 0) {
        for (uint32_t i = 0; i < count; i++)
            shadow_history_free(job->shadowed[i].history, graph_device(frame));
        return (shadow_plan){0};
    }

    map_batch batch = {frame, job, epoch_of(job->world),
                       .images = graph_scratch(frame, count, IMAGES_IN_A_VIEW * sizeof(graph_image))};
    gpu_view_shadows *views = graph_scratch(frame, count, sizeof *views);
    sparse_lamps *sparse = graph_scratch(frame, count, sizeof *sparse);
    if (!batch.images || !views || !sparse)
        return (shadow_plan){0};

    bool has_lamps = false;
    bool has_sparse_maps = job->suns->shadowed_count > 0;
    for (uint32_t i = 0; i < count; i++) {
        views[i] = plan_view(&batch, &job->shadowed[i], &sparse[i]);
        has_lamps |= views[i].lamp_count > 0;
        has_sparse_maps |= sparse[i].count > 0;
    }

    gpu_shadows shadows = {graph_constants(frame, views, count * sizeof *views),
                           job->suns->shadowed_count * CASCADE_COUNT, job->settings->filter, job->settings->bleed_cut,
                           golden_turns(job->sample)};
    shadow_plan plan = {.set = {shadows, batch.images, batch.image_count, graph_buffer_with(frame, NULL, 0), has_lamps,
                                batch.cascades_fall_short}};
    if (has_sparse_maps) {
        graph_pass *pass = graph_compute(frame, &shader_mark_needed);
        graph_write_buffer(pass, plan.set.tiles);
        GRAPH_DISPATCH(pass, job->views.size, receiver_params, .shadows = shadows, .views = job->views.views,
                       .sparse = graph_constants(frame, sparse, count * sizeof *sparse),
                       .pixels = graph_read_buffer(pass, job->seen.pixels),
                       .layers = graph_read_buffer(pass, job->seen.layers), .view_count = count,
                       .samples = job->seen.samples, .layer_count = job->seen.layer_count, .fog_m = job->fog_m);
    }
    if (batch.plans.count > 0)
        plan_tiles(&batch, &plan);

    ARRAY_FREE(batch.views);
    ARRAY_FREE(batch.maps);
    ARRAY_FREE(batch.plans);
    return plan;
}

graph_image shadows_finish(graph *frame, const shadows_job *job, const shadow_plan *plan)
{
    uint32_t filter = job->settings->filter;
    if (plan->stale.count > 0 && filter != FILTER_PCF)
        over_tiles(graph_compute_variant(frame, &shader_sum_tiles, filter), plan);
    if (plan->set.shadows.cascades_per_view == 0)
        return (graph_image){0};

    graph_image mask = graph_image_create(frame, "sun_mask", (gpu_bitmap_desc){GPU_RGBA8, .size = job->views.size});
    graph_pass *pass = graph_compute_variant(frame, &shader_sun_mask, filter);
    GRAPH_DISPATCH(
        pass, job->views.size, receiver_params, .shadows = shadows_bind(pass, &plan->set), .views = job->views.views,
        .suns = graph_constants(frame, job->suns->suns, job->suns->shadowed_count * sizeof(gpu_sun)),
        .depth = graph_sample(pass, job->surfaces.depth), .normals = graph_sample(pass, job->surfaces.normals),
        .material = graph_sample(pass, job->surfaces.material), .mask = graph_write(pass, mask));
    return mask;
}
