// Turns cameras into what the passes read.
#include "frame/views.h"

#include "features/portals/portals.h"
#include "frame/bake.h"

#include <string.h>

enum {
    MOST_BATCH_PIXELS = 1 << 24,        // About a gigabyte of transient images.
    MOST_BATCH_SHADOW_TEXELS = 1 << 28, // The same of shadow maps.
    MOST_BATCH_VIEWS = 512,
};

static uint32_t largest_batch(const ql_view *view)
{
    uint64_t texels = shadows_texel_count(&view->settings.shadows, &view->world->contents, view->size);
    uint64_t by_pixels =
        MOST_BATCH_PIXELS / ((uint64_t)view->size.x * view->size.y * (view->settings.aa.mode == AA_MSAA ? 2 : 1));
    bool has_fog = view->world->settings.fog.density > 0 || view->world->fog_volumes.slots.count > 0;
    uint32_t most = view_gi_mode(view) == GI_DYNAMIC ? GI_MOST_VIEWS : MOST_BATCH_VIEWS;
    const emitter_set *emitters = &view->world->emitters;
    most = CLAMP(MOST_PIECES / (emitters->piece_count + PARTICLE_THREADS * emitters->items.slots.count + 1), 1, most);
    return (uint32_t)MIN(MIN(by_pixels, MOST_BATCH_SHADOW_TEXELS / texels), has_fog ? MIN(most, FOG_MOST_VIEWS) : most);
}

static bool is_temporal(const ql_view *view)
{
    return view->settings.aa.mode == AA_TAA && view->settings.debug.view == DEBUG_VIEW_NONE;
}

float view_scale(const ql_view *view)
{
    if (view->settings.debug.view != DEBUG_VIEW_NONE || view->settings.debug.image[0])
        return 1;
    return ceilf(resolution_scale(&view->resolution, &view->settings.aa) * (float)view->size.y) / (float)view->size.y;
}

static bool draws_alike(const ql_view *view, const ql_view *other)
{
    // settings_reset zeroed the padding, and settings are only ever copied as bytes.
    return view->world == other->world && view->size.x == other->size.x && view->size.y == other->size.y &&
           view_scale(view) == view_scale(other) && (view->texture == NO_INDEX) == (other->texture == NO_INDEX) &&
           pass_lists_match(&view->passes, &other->passes) &&
           memcmp((const char *)&view->settings, (const char *)&other->settings, sizeof view->settings) == 0;
}

bool view_is_drawn(const ql_view *view)
{
    return !view->is_paused && !(view->is_in_window && view->world->renderer->window.is_minimised);
}

view_batch views_take_batch(ql_view **views, uint32_t count)
{
    view_batch batch = {views, 1};
    uint32_t limit = largest_batch(views[0]);
    for (uint32_t i = 1; i < count && batch.count < limit; i++) {
        ql_view *view = views[i];
        if (draws_alike(view, views[0])) {
            views[i] = views[batch.count];
            views[batch.count++] = view;
        }
    }
    return batch;
}

// Land has no finest level far away, so it cannot be drawn with no error.
float view_land_error_px(const ql_view *view)
{
    const float least_px = 0.5f;
    return MAX(view->settings.lod.error_px, least_px);
}

view_shape view_shape_of(const ql_view *view)
{
    const ql_camera *camera = &view->camera;
    const ql_bounds *bounds = &view->world->contents.bounds;
    mat3s axes = rotation_matrix(camera->rotation);
    view_shape shape = {.position = camera->position,
                        .right = axes.col[0],
                        .down = glms_vec3_negate(axes.col[1]),
                        .forward = glms_vec3_negate(axes.col[2]),
                        .size = view->size,
                        .orthographic = camera->ortho_height_m > 0,
                        .near_m = camera->near_m,
                        .hidden_layers = ~view->layers,
                        .detail.eye = camera->position};

    if (shape.orthographic) {
        float farthest_m = bounds_span_along(bounds, shape.position, shape.forward).y;
        shape.focal_px = (float)view->size.y / camera->ortho_height_m;
        farthest_m = fmaxf(farthest_m, water_farthest_m(waters_of(view->world), &shape));
        shape.far_m = 1.01f * MAX(farthest_m, shape.near_m) + 0.01f * camera->ortho_height_m;
        shape.detail.width_m = view_land_error_px(view) * view->world->contents.lands.coarseness / shape.focal_px;
        return shape;
    }

    float radius_m = bounds_is_empty(bounds) ? 0 : bounds_radius(bounds);
    shape.focal_px =
        (float)view->size.y / 2 / tanf(glm_rad(lens_fov_degrees(&view->settings.lens, camera->fov_degrees)) / 2);
    shape.detail.width_per_m = view_land_error_px(view) * view->world->contents.lands.coarseness / shape.focal_px;
    if (shape.near_m <= 0)
        shape.near_m = radius_m > 0 ? MIN(0.05f, radius_m / 64) : 0.05f;
    return shape;
}

// Pixels stay square, so the width may cover a little more than the view does.
static view_shape scaled_shape(view_shape shape, float scale)
{
    const float rounding_px = 0.01f;
    shape.size = (uint2){(uint32_t)ceilf((float)shape.size.x * scale - rounding_px),
                         (uint32_t)ceilf((float)shape.size.y * scale - rounding_px)};
    shape.focal_px *= scale;
    return shape;
}

static gpu_view describe_view(const ql_view *view, const view_shape *shape, float scale, float2 jitter_px)
{
    const scene *world = &view->world->contents;
    const view_past *past = &view->past;
    double last_time_s = past->exists ? past->time_s : world->time_s;
    view_shape last_shape = past->exists ? scaled_shape(past->shape, scale) : *shape;

    gpu_view described = view_to_gpu(shape, &last_shape, jitter_px);
    described.is_cut = !view->is_metered;
    described.last_time_s = split_time(last_time_s);
    described.motion_step = past->exists && past->step != world->step ? world->step : 0;
    described.exposure = view->exposure.address;

    // A paused world's exposure still adapts, as though at 60 frames a second.
    described.elapsed_s = world->time_s > last_time_s ? (float)(world->time_s - last_time_s) : 1.0f / 60;
    return described;
}

gpu_bitmap_desc picture_desc(uint2 size)
{
    return (gpu_bitmap_desc){GPU_RGBA8, {size.x, size.y, 1}, 1, GPU_BITMAP_CANVAS};
}

static graph_image open_picture(graph *frame, ql_view *view)
{
    bool fresh;
    view->shown = graph_history(frame, "picture", picture_desc(view->size), &view->picture, &fresh);
    if (fresh)
        view->picture_size = (uint2){0};
    return view->shown;
}

// Drops a history that no longer holds, and returns the real-time frame's jitter.
static float2 open_history(graph *frame, ql_view *view, const view_shape *shape, float scale)
{
    if (!is_temporal(view))
        temporal_history_free(&view->temporal, graph_device(frame));
    if (!view->past.exists || !view->is_metered)
        view->temporal.age = 0;
    view_shape last_shape = scaled_shape(view->past.shape, scale);

    // Each choice of jitter depends on all before it, so recordings agree only if they start afresh together.
    const uint32_t numbered_period = 32;
    uint32_t age = view->temporal.age;
    if (view->is_numbered && age > 0)
        age = (view->first_frame + age) % numbered_period;
    return jitter_next_px(&view->temporal.jitter, age, shape, &last_shape);
}

batch_frame views_prepare(graph *frame, view_batch batch, const view_sampling *sampling)
{
    uint32_t samples = sampling->samples;
    float scale = sampling->is_real_time ? view_scale(batch.views[0]) : 1;
    uint2 size = scaled_shape((view_shape){.size = batch.views[0]->size}, scale).size;
    gpu_view *described;
    batch_frame prepared = {
        .views = {graph_constants_mapped(frame, (size_t)batch.count * samples * sizeof *described, (void **)&described),
                  {size.x, size.y, batch.count}},
        .samples = samples,
        .shapes = graph_scratch(frame, batch.count, sizeof(view_shape)),
        .full_shapes = graph_scratch(frame, batch.count, sizeof(view_shape)),
        .pictures = graph_scratch(frame, batch.count, sizeof(graph_image)),
        .targets = graph_scratch(frame, batch.count, sizeof(graph_image)),
        .scale = scale,
        .is_temporal = sampling->is_real_time && is_temporal(batch.views[0]),
        .is_stretched = scale < 1 && !is_temporal(batch.views[0]),
        .is_shown = sampling->is_shown};
    if (!described || !prepared.shapes || !prepared.full_shapes || !prepared.pictures || !prepared.targets)
        return (batch_frame){0};

    for (uint32_t i = 0; i < batch.count; i++) {
        ql_view *view = batch.views[i];
        if (sampling->is_shown)
            prepared.pictures[i] = prepared.targets[i] = open_picture(frame, view);
        if (prepared.is_stretched)
            prepared.targets[i] =
                graph_image_create(frame, "small_picture", (gpu_bitmap_desc){GPU_RGBA8, .size = {size.x, size.y, 1}});
        prepared.full_shapes[i] = view_shape_of(view);
        prepared.shapes[i] = scaled_shape(prepared.full_shapes[i], scale);
        prepared.has_cut |= !view->is_metered;

        float2 jitter_px =
            sampling->is_real_time ? open_history(frame, view, &prepared.shapes[i], scale) : sampling->jitter_px;
        for (uint32_t sample = 0; sample < samples; sample++) {
            float2 offset_px = samples > 1 ? glms_vec2_add(jitter_px, multisample_offset_px(sample)) : jitter_px;
            gpu_view sampled = describe_view(view, &prepared.shapes[i], scale, offset_px);
            sampled.target = graph_slot(prepared.targets[i]);
            if (view->settings.culling.portals)
                sampled.portals = portals_walk(frame, &view->world->contents.zones, &prepared.shapes[i], offset_px);
            described[sample * batch.count + i] = sampled;
        }
    }
    return prepared;
}

static void keep_past(ql_view *view)
{
    const scene *world = &view->world->contents;
    view->past = (view_past){true, view_shape_of(view), world->time_s, world->step};
}

void view_end_frame(ql_view *view, double gpu_ms)
{
    keep_past(view);
    view->is_metered = view->is_live = true;
    view->picture_size = view->size;
    view->temporal.age += is_temporal(view);
    if (!view->world->renderer->is_offline)
        resolution_update(&view->resolution, &view->settings.aa, gpu_ms);
}

// The next frame's velocity is measured from the still, so history holds only if that shows the same moment.
void view_end_still(ql_view *view, bool is_lit)
{
    view_past last = view->past;
    keep_past(view);
    const view_past *now = &view->past;
    if (is_lit || !last.exists || last.step != now->step || last.time_s != now->time_s ||
        !glms_vec3_eq(point_offset(last.shape.position, now->shape.position), 0) ||
        !glms_vec3_eqv(last.shape.forward, now->shape.forward))
        view->temporal.age = 0;
}
