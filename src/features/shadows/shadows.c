// Plans each view's cascades. One is drawn again only when it has moved or the scene has changed.
#include "features/shadows/shadows.h"

#include "features/shadows/cascades.h"

#include <xxhash.h>

typedef struct planner {
    const shadows_job *job;
    gpu_cascade *cascades;
    gpu_view *stale;
    uint32_t stale_count;
} planner;

uint32_t shadows_resolution(const shadows_settings *settings, uint2 view_size)
{
    if (settings->resolution > 0)
        return MAX(settings->resolution, 64);

    uint32_t size = 256;
    while (size < 2048 && size < 2 * MAX(view_size.x, view_size.y))
        size *= 2;
    return size;
}

static uint64_t contents_hash(const shadows_job *job, const view_shape *shape)
{
    bool deforms = job->world->census.instances[MATERIAL_DEFORMED] > 0;
    double texel_m = 1.0 / shape->focal_px;
    const double inputs[] = {nearbyint(point_along(shape->position, shape->right) / texel_m) + 0.0,
                             nearbyint(point_along(shape->position, shape->down) / texel_m) + 0.0,
                             nearbyint(point_along(shape->position, shape->forward) / texel_m) + 0.0,
                             shape->forward.x,
                             shape->forward.y,
                             shape->forward.z,
                             texel_m,
                             shape->near_m,
                             shape->far_m,
                             job->error_px,
                             (double)job->world->revision,
                             deforms ? job->world->time_s : 0};
    return XXH3_64bits_withSeed(inputs, sizeof inputs, job->generation);
}

static gpu_cascade cascade_for(const view_shape *shape, const view_shape *camera, float error_px, graph_image maps,
                               uint32_t layer)
{
    float4 rows[4];
    view_clip_rows(shape, camera->position, (float2){{0, 0}}, rows);
    rows[0].w += (float)(shape->size.x >> 1U);
    rows[1].w += (float)(shape->size.y >> 1U);

    // Both surfaces stray by up to the error, but seldom by all of it and in opposite ways.
    const float widest_gap_texels = 6; // In a tiny picture, a pixel may be taller than what casts the shadow.
    float gap_px = 0.6f * error_px;
    float camera_gap = gap_px / camera->focal_px;
    return (gpu_cascade){{rows[0], rows[1], rows[2]},
                         1 / shape->focal_px,
                         graph_slot(maps),
                         layer,
                         (float)shape->size.x,
                         .lod_gap_m = gap_px / shape->focal_px + (camera->orthographic ? camera_gap : 0),
                         .lod_gap_per_m = camera->orthographic ? 0 : camera_gap,
                         .widest_lod_gap_m = widest_gap_texels * gap_px / shape->focal_px};
}

static void plan_view(planner *plan, const shadowed_view *view, graph_image maps, bool fresh)
{
    const shadows_job *job = plan->job;
    for (uint32_t sun = 0; sun < job->suns->shadowed_count; sun++, plan->cascades += CASCADE_COUNT) {
        view_shape shapes[CASCADE_COUNT];
        uint32_t count =
            cascades_fit(view->shape, &job->world->bounds, job->suns->suns[sun].toward, job->settings, shapes);
        for (uint32_t i = 0; i < CASCADE_COUNT; i++) {
            uint32_t layer = sun * CASCADE_COUNT + i;
            uint64_t contents = i < count ? contents_hash(job, &shapes[i]) : 0;
            if (i < count && (fresh || contents != view->history->contents[layer])) {
                gpu_view *stale = &plan->stale[plan->stale_count++];
                *stale = view_to_gpu(&shapes[i], &shapes[i], (float2){{0, 0}});
                stale->target = graph_slot(maps);
                stale->target_layer = layer;
            }
            if (i < count)
                plan->cascades[i] = cascade_for(&shapes[i], view->shape, job->error_px, maps, layer);
            view->history->contents[layer] = contents;
        }
    }
}

shadow_plan shadows_plan(graph *frame, const shadows_job *job)
{
    uint32_t layers = job->suns->shadowed_count * CASCADE_COUNT;
    if (layers == 0 || !job->settings->enabled || bounds_is_empty(&job->world->bounds)) {
        for (uint32_t i = 0; i < job->view_count; i++)
            shadow_history_free(job->views[i].history, graph_device(frame));
        return (shadow_plan){0};
    }

    size_t cascade_count = (size_t)layers * job->view_count;
    gpu_cascade *cascades = graph_scratch(frame, cascade_count, sizeof *cascades);
    graph_image *maps = graph_scratch(frame, job->view_count, sizeof *maps);
    planner plan = {job, cascades, graph_scratch(frame, cascade_count, sizeof(gpu_view)), 0};
    if (!cascades || !maps || !plan.stale)
        return (shadow_plan){0};

    uint32_t size = shadows_resolution(job->settings, job->views[0].shape->size);
    for (uint32_t i = 0; i < job->view_count; i++) {
        bool fresh;
        maps[i] = graph_history(frame, "shadow_maps", (gpu_bitmap_desc){GPU_R32UI, .size = {size, size, layers}},
                                &job->views[i].history->maps, &fresh);
        plan_view(&plan, &job->views[i], maps[i], fresh);
    }

    return (shadow_plan){
        .shadows = {graph_constants(frame, cascades, cascade_count * sizeof *cascades), layers, maps, job->view_count},
        .stale = {graph_constants(frame, plan.stale, plan.stale_count * sizeof(gpu_view)),
                  {size, size, plan.stale_count}}};
}

void shadow_history_free(shadow_history *history, gpu *device)
{
    gpu_bitmap_destroy(device, history->maps);
    history->maps = NULL;
}
