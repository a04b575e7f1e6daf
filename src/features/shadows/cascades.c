// Stable cascades (Valient 2008, "Stable Rendering of Cascaded Shadow Maps"): each is fitted to a sphere round its
// slice of the view, so its size holds as the camera turns. It moves by whole tiles of a grid fixed in the world, so
// that what stays in it is kept: Acton 2012, "CSM Scrolling".
#include "features/shadows/maps.h"
#include "scene/land/terrain.h"

#include <xxhash.h>

enum {
    USUAL_CASCADES = 4,
    LEAST_TILE_SHIFT = 4,
    FIRST_FAR_CASCADE = 2,
    DEPTH_STEP = 4, // In radii. A cascade is drawn afresh each time that it has moved this far toward or from the sun.
};

// Room for the filter and for the fade into the next cascade, so that the slice itself is covered in full.
static const float margin = 1.14f;

// The first cascade ends about here, where its texels are as fine as a view from a metre away needs; but each ends
// between these many times as far as the one before it, unless nothing is that near.
static const float first_end_m = 3.5f;
static const float least_split = 3;
static const float widest_split = 5.3f;

// Over terrain, there are enough to reach its far side.
uint32_t cascades_used(const scene *world)
{
    float splits = ceilf(logf(MAX((float)terrains_width_m(world) / first_end_m, 1)) / logf(widest_split) - 0.1f);
    return (uint32_t)CLAMP(splits + 1, USUAL_CASCADES, CASCADE_COUNT);
}

// Distances move in steps of a quarter octave, so that a moving camera seldom changes the cascades' sizes.
static float step_up(float distance_m)
{
    return exp2f(ceilf(4 * log2f(distance_m)) / 4);
}

// Between which distances along the view the scene lies, whichever way the camera turns.
static float2 span_round(const view_shape *camera, const ql_bounds *bounds)
{
    float3 to_min = point_offset(bounds->min, camera->position);
    float3 to_max = point_offset(bounds->max, camera->position);
    float3 nearest = glms_vec3_maxv(glms_vec3_maxv(to_min, glms_vec3_negate(to_max)), GLMS_VEC3_ZERO);
    float3 farthest = glms_vec3_maxv(glms_vec3_abs(to_min), glms_vec3_abs(to_max));
    float corner = hypotf((float)camera->size.x, (float)camera->size.y) / 2 / camera->focal_px;
    return (float2){{glms_vec3_norm(nearest) / hypotf(1, corner), glms_vec3_norm(farthest)}};
}

// The distances along the view between which shadows are needed, and that at which the scene ends.
static float3 shadowed_span(const view_shape *camera, const ql_bounds *bounds, const shadows_settings *settings,
                            uint32_t count)
{
    float2 scene_span = camera->orthographic ? bounds_span_along(bounds, camera->position, camera->forward)
                                             : span_round(camera, bounds);
    float near_m = step_up(MAX(scene_span.x, MAX(camera->near_m, 1e-9f))) / exp2f(0.25f);

    // From high above the ground, or far from the scene, nothing is near, and shadows can reach further.
    float height_m = (float)(camera->position.y - bounds->min.y);
    float reach_m = settings->distance_m;
    float high_reach_m =
        count > USUAL_CASCADES ? 1.2f * first_end_m * powf(widest_split, (float)count - 1) : 100 * height_m;
    if (reach_m == 0)
        reach_m = camera->orthographic ? INFINITY : step_up(MAX(500, MAX(high_reach_m, 8 * near_m)));
    return (float3){{near_m, MIN(reach_m, step_up(MAX(scene_span.y, 2 * near_m))), scene_span.y}};
}

static float slice_sphere(const view_shape *camera, float near_m, float far_m, ql_point *centre)
{
    float corner = hypotf((float)camera->size.x, (float)camera->size.y) / 2 / camera->focal_px;
    float middle_m = (near_m + far_m) / 2;
    if (!camera->orthographic) {
        middle_m = MIN(middle_m * (1 + corner * corner), far_m); // As far from the near corners as from the far ones.
        corner *= far_m;
    }
    *centre = point_add_scaled(camera->position, camera->forward, middle_m);
    return hypotf(corner, far_m - middle_m);
}

// The sun's axes are floats, and not quite square. A point is snapped by moving it a little, never by rebuilding it.
static int64_t snap_along(ql_point *point, ql_point anchor, float3 axis, double step_m)
{
    double along = point_along((ql_point){point->x - anchor.x, point->y - anchor.y, point->z - anchor.z}, axis);
    double steps = nearbyint(along / step_m);
    *point = point_add_scaled(*point, axis, steps * step_m - along);
    return (int64_t)CLAMP(steps, -1e18, 1e18);
}

static uint32_t tile_shift_for(uint32_t size)
{
    return MAX((uint32_t)__builtin_ctz(size / MAP_MOST_TILES), LEAST_TILE_SHIFT);
}

// A turning sun turns the grid of texels about one of its own points at the cascade's centre. About any distant point,
// the grid would slide over the ground, and edges would shimmer.
static void move_anchor(cascade *fitted, ql_point centre)
{
    const view_shape *last = &fitted->shape;
    snap_along(&centre, fitted->anchor, last->right, 1.0 / last->focal_px);
    snap_along(&centre, fitted->anchor, last->down, 1.0 / last->focal_px);
    fitted->anchor = centre;
}

static void fit_round(cascade *fitted, ql_point centre, float radius_m, const ql_bounds *bounds, float3 toward_sun,
                      uint32_t size, float deepest_steps)
{
    view_shape shape = {.forward = glms_vec3_negate(toward_sun), .size = {size, size}, .orthographic = true};
    if (fitted->shape.size.x > 0 && !glms_vec3_eqv(fitted->shape.forward, shape.forward))
        move_anchor(fitted, centre);

    uint32_t tile_px = 1U << tile_shift_for(size);
    shape.right =
        glms_vec3_normalize(glms_vec3_cross(shape.forward, fabsf(toward_sun.y) < 0.999f ? GLMS_YUP : GLMS_ZUP));
    shape.down = glms_vec3_cross(shape.forward, shape.right);
    shape.focal_px = (float)(size - tile_px - 8) / (2 * radius_m * margin);

    float step_m = DEPTH_STEP * radius_m;
    fitted->place[0] = snap_along(&centre, fitted->anchor, shape.right, (double)tile_px / shape.focal_px);
    fitted->place[1] = snap_along(&centre, fitted->anchor, shape.down, (double)tile_px / shape.focal_px);
    fitted->place[2] = snap_along(&centre, fitted->anchor, shape.forward, step_m);
    shape.position = centre;

    // Depth covers every caster toward the sun, as far as it can without becoming coarser than a texel.
    float2 span = bounds_span_along(bounds, shape.position, shape.forward);
    shape.near_m = -step_m * MIN(exp2f(ceilf(log2f(MAX(0.25f - span.x / step_m, 1)))), deepest_steps);
    shape.far_m = 3 * step_m;
    fitted->shape = shape;
}

static bool is_frozen(const shadows_job *job, const shadowed_view *view, uint32_t index)
{
    return index >= FIRST_FAR_CASCADE && !view->is_cut &&
           (job->world->frame_count + index) % job->settings->far_interval != 0;
}

// Returns whether any of the scene lies past them.
static bool fit_cascades(const shadows_job *job, const shadowed_view *view, float3 toward_sun, cascade *cascades)
{
    const view_shape *camera = view->shape;
    const ql_bounds *bounds = &job->world->bounds;
    uint32_t size = cascade_size(job->settings, camera->size);
    uint32_t count = cascades_used(job->world);
    float3 span = shadowed_span(camera, bounds, job->settings, count);
    float scene_radius_m = exp2f(ceilf(8 * log2f(bounds_radius(bounds))) / 8);
    float split = MIN(powf(span.y / span.x, 1.0f / (float)count),
                      CLAMP(powf(span.y / first_end_m, 1 / (float)(count - 1)), least_split, widest_split));
    float deepest_steps = count > USUAL_CASCADES ? 4096 : 256; // A mountain shades from many kilometres away.

    bool is_covered = span.x >= span.y || !(scene_radius_m > 0);
    float near_m = span.x;
    for (uint32_t i = 0; i < CASCADE_COUNT; i++) {
        if (is_covered || i >= count) {
            cascades[i] = (cascade){0};
            continue;
        }

        float far_m = camera->orthographic ? glm_lerp(span.x, span.y, (float)(i + 1) / (float)count)
                                           : span.y / powf(split, (float)(count - 1 - i));
        ql_point centre;
        float radius_m = slice_sphere(camera, near_m, far_m, &centre);
        is_covered = radius_m >= scene_radius_m;
        if (!is_frozen(job, view, i) || cascades[i].shape.size.x != size)
            fit_round(&cascades[i], is_covered ? bounds_centre(bounds) : centre, MIN(radius_m, scene_radius_m), bounds,
                      toward_sun, size, deepest_steps);
        cascades[i].shape.detail = camera->detail;
        near_m = far_m;
    }
    return span.y < span.z && (!is_covered || span.x >= span.y);
}

static uint64_t cascade_key(const cascade *fitted)
{
    const view_shape *shape = &fitted->shape;
    const double inputs[] = {fitted->anchor.x, fitted->anchor.y,        fitted->anchor.z, shape->forward.x,
                             shape->forward.y, shape->forward.z,        shape->focal_px,  shape->near_m,
                             shape->far_m,     (double)fitted->place[2]};
    return XXH3_64bits(inputs, sizeof inputs);
}

static gpu_cascade describe_cascade(const cascade *fitted, ql_point eye, gpu_shadow_map map, float spread)
{
    const view_shape *shape = &fitted->shape;
    float4 rows[4];
    view_clip_rows(shape, eye, GLMS_VEC2_ZERO, rows);
    rows[0].w += (float)shape->size.x / 2;
    rows[1].w += (float)shape->size.y / 2;

    map.offset = (uint2){(uint32_t)((uint64_t)fitted->place[0] << map.tile_shift) & (map.size - 1),
                         (uint32_t)((uint64_t)fitted->place[1] << map.tile_shift) & (map.size - 1)};
    return (gpu_cascade){{rows[0], rows[1], rows[2]},
                         map,
                         1 / shape->focal_px,
                         .penumbra_per_depth = spread * (shape->far_m - shape->near_m) * shape->focal_px};
}

// How far along the light a cascade can hold anything that the camera sees. A camera that faces a low sun has whole
// woods behind it, which can shade nothing in view.
static float receivers_reach_m(const view_shape *camera, const view_shape *map)
{
    const float least_radians = 0.05f;
    float corner = hypotf((float)camera->size.x, (float)camera->size.y) / 2 / camera->focal_px;
    float off_light = glms_vec3_angle(camera->forward, map->forward) - atanf(corner);
    if (camera->orthographic || !(off_light > least_radians))
        return FLT_MAX;

    // It moves in steps, since a longer reach draws the restless casters again.
    float step_m = (float)map->size.x / map->focal_px / 8;
    float3 eye = point_offset(camera->position, map->position);
    float aside_m =
        hypotf(fabsf(glms_vec3_dot(eye, map->right)) + 4 * step_m, fabsf(glms_vec3_dot(eye, map->down)) + 4 * step_m);
    float reach_m = glms_vec3_dot(eye, map->forward) + MAX(aside_m / tanf(off_light), 0);
    return (ceilf(reach_m / step_m) + 1) * step_m;
}

static uint64_t whereabouts(const cascade *fitted)
{
    return XXH3_64bits_withSeed(fitted->place, sizeof fitted->place, cascade_key(fitted));
}

gpu_address cascades_plan(map_batch *batch, const shadowed_view *view)
{
    const shadows_job *job = batch->job;
    map_store *store = &view->history->sun_maps;
    uint32_t used = cascades_used(job->world);
    uint32_t count = job->suns->shadowed_count * used;
    if (count == 0) {
        maps_free(store, graph_device(batch->frame));
        return 0;
    }

    uint32_t size = cascade_size(job->settings, view->shape->size);
    gpu_shadow_map map = maps_open(batch, store, (uint3){size, size, count}, count, "shadow_maps");
    map.tile_shift = tile_shift_for(size);

    gpu_cascade described[MOST_SHADOWED_SUNS * CASCADE_COUNT] = {0};
    for (; map.layer < count; map.layer++, map.tiles += sizeof(map_tiles)) {
        const gpu_sun *sun = &job->suns->suns[map.layer / used];
        uint32_t index = map.layer % used;
        cascade *fitted = &view->history->cascades[map.layer / used][index];
        gpu_cascade *own = &described[sun->first_cascade + index];
        if (index == 0)
            batch->cascades_fall_short |= fit_cascades(job, view, sun->toward, fitted);
        if (fitted->shape.size.x == 0)
            continue;

        uint64_t finer = index > 0 && job->world->census.plants > 0 ? whereabouts(fitted - 1) : 0;
        *own = describe_cascade(fitted, view->shape->position, map, sun->spread);
        maps_add(batch, &(map_request){&fitted->shape,
                                       own->map,
                                       store,
                                       &fitted->record,
                                       cascade_key(fitted),
                                       {fitted->place[0], fitted->place[1]},
                                       true,
                                       is_frozen(job, view, index),
                                       finer,
                                       receivers_reach_m(view->shape, &fitted->shape)});
    }
    return graph_constants(batch->frame, described, sizeof *described * job->suns->shadowed_count * CASCADE_COUNT);
}
