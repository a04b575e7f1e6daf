#include "features/probes/wanted.h"

enum {
    MOST_IN_A_VIEW = 256, // Besides the eye's, which serves for the rest.
    LEAST_SIDE = 32,
    PIXELS_PER_TEXEL = 3, // Of a picture's height, for each of a map's side.
};

// A search for boxes that are within so many of their own radii.
typedef struct nearby {
    ql_point eye;
    float radii;
} nearby;

static float gap_m(ql_point eye, const ql_bounds *box)
{
    float3 outside = glms_vec3_maxv(point_offset(box->min, eye), point_offset(eye, box->max));
    return glms_vec3_norm(glms_vec3_maxv(outside, GLMS_VEC3_ZERO));
}

static bool is_nearby(const void *context, const ql_bounds *box)
{
    const nearby *search = context;
    return gap_m(search->eye, box) < search->radii * bounds_radius(box);
}

static uint32_t side_for(const probes_job *job, const view_shape *view, float size)
{
    uint32_t most = power_of_two_from(job->settings->resolution + 1) / 2;
    uint32_t full = MIN(power_of_two_from(view->size.y / PIXELS_PER_TEXEL), most);
    return MAX(power_of_two_from((uint32_t)((float)full * size) + 1) / 2, LEAST_SIDE);
}

static bool want(const probes_job *job, uint32_t viewer, probe_kind kind, uint64_t id, const probe_shape *shape,
                 const nearby *search)
{
    const float fade = 0.25f; // Of the way to the farthest.
    const view_shape *view = job->viewers[viewer].shape;
    wanted_probe wanted = {.key = {id, shape->hidden_layers | view->hidden_layers, (uint16_t)kind, job->bounces,
                                   job->stored.items != NULL},
                           .shape = *shape,
                           .viewer = viewer,
                           .size = 1,
                           .strength = 1};
    if (kind != PROBE_OF_EYE) {
        wanted.bounds = probe_bounds(shape);
        const ql_bounds found = kind == PROBE_OF_CELL ? box_bounds(&shape->box) : wanted.bounds;
        float radii = gap_m(search->eye, &found) / bounds_radius(&found);
        wanted.size = 1 / (1 + 2 * radii);
        wanted.strength = CLAMP((1 - radii / search->radii) / fade, 0, 1);
    }

    // A manual probe is not captured again as the eye comes near.
    wanted.side = side_for(job, view, shape->is_manual ? 1 : wanted.size);
    return ARRAY_PUSH(job->probes->wanted, wanted);
}

static bool want_placed(const probes_job *job, uint32_t viewer)
{
    const nearby search = {job->viewers[viewer].shape->position, 24};
    placed_probes *placed = &job->probes->placed;
    if (placed->space.is_due)
        box_tree_build(&placed->space);

    for (uint32_t node = 1, index; (index = box_tree_next(&placed->space, &node, is_nearby, &search)) != NO_INDEX;)
        if (!want(job, viewer, PROBE_OF_HOST, pool_id(&placed->shapes, index), placed_probe_at(placed, index), &search))
            return false;
    return true;
}

// Walls hide all but the nearest.
static bool want_cells(const probes_job *job, uint32_t viewer)
{
    const nearby search = {job->viewers[viewer].shape->position, 3};
    const zone_set *zones = &job->scene->source->zones;
    for (uint32_t node = 1, index;
         zones->room_count > 0 && (index = box_tree_next(&zones->space, &node, is_nearby, &search)) != NO_INDEX;) {
        const zone *room = zone_at(zones, index);
        const probe_shape shape = {room->box, room->box.centre, .blend_m = 2 * ZONE_REACH_M};
        if (!room->is_portal && !want(job, viewer, PROBE_OF_CELL, pool_id(&zones->items, index), &shape, &search))
            return false;
    }
    return true;
}

static int order_of(double first, double second)
{
    return (first > second) - (first < second);
}

// So that no order depends on the trees' shapes.
static int by_id(const wanted_probe *a, const wanted_probe *b)
{
    if (a->key.kind != b->key.kind)
        return a->key.kind - b->key.kind;
    return (a->key.id > b->key.id) - (a->key.id < b->key.id);
}

static int by_size(const void *first, const void *second)
{
    const wanted_probe *a = first;
    const wanted_probe *b = second;
    return a->size != b->size ? order_of(b->size, a->size) : by_id(a, b);
}

static float volume_of(const probe_shape *shape)
{
    const float3 *axes = shape->box.half_axes;
    return fabsf(glms_vec3_dot(axes[0], glms_vec3_cross(axes[1], axes[2]))) * (shape->is_sphere ? GLM_PIf / 6 : 1);
}

static int by_cover(const void *first, const void *second)
{
    const wanted_probe *a = first;
    const wanted_probe *b = second;
    int order = a->key.kind == b->key.kind ? order_of(volume_of(&a->shape), volume_of(&b->shape)) : 0;
    return order != 0 ? order : by_id(a, b);
}

static bool list_for_view(const probes_job *job, uint32_t viewer)
{
    probe_set *probes = job->probes;
    bool is_automatic = job->settings->mode == PROBES_AUTO;
    uint32_t first = probes->wanted.count;
    if (!want_placed(job, viewer) || (is_automatic && !want_cells(job, viewer)))
        return false;

    uint32_t count = probes->wanted.count - first;
    if (count > MOST_IN_A_VIEW) {
        qsort(probes->wanted.items + first, count, sizeof(wanted_probe), by_size);
        count = MOST_IN_A_VIEW;
        probes->wanted.count = first + count;
    }
    if (count > 1)
        qsort(probes->wanted.items + first, count, sizeof(wanted_probe), by_cover);

    const probe_shape eye = {.point = job->viewers[viewer].shape->position};
    return !is_automatic || want(job, viewer, PROBE_OF_EYE, job->viewers[viewer].id, &eye, NULL);
}

bool probes_list_wanted(const probes_job *job)
{
    job->probes->wanted.count = 0;
    for (uint32_t viewer = 0; viewer < job->viewer_count; viewer++)
        if (!list_for_view(job, viewer))
            return false;
    return true;
}
