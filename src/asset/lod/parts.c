// Finds a piece's separate parts, and pairs them for thinning.
#include "asset/lod/parts.h"

#include "asset/lod/cutout.h"

#include <float.h>
#include <stdlib.h>

enum {
    SOLID_LEAST_TRIANGLES = 4,
    MOST_NEIGHBOURS_TRIED = 96, // In each direction.
};

static uint32_t find_root(uint32_t *parents, uint32_t point)
{
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

// A set's root is its last point, and all locked points are joined to one past the last.
static void label_points(part_list *parts, uint32_t *parents)
{
    const piece *work = parts->work;
    uint32_t locked = work->point_count;
    for (uint32_t i = 0; i <= locked; i++)
        parents[i] = i < locked && work->points[i].kind == POINT_LOCKED ? locked : i;

    for (uint32_t first = 0; first < 3 * work->triangle_count; first += 3)
        for (uint32_t other = first + 1; other < first + 3; other++) {
            uint32_t a = find_root(parents, work->corners[first].point);
            uint32_t b = find_root(parents, work->corners[other].point);
            parents[MIN(a, b)] = MAX(a, b);
        }

    parts->of_point[locked] = PIECE_NONE;
    for (uint32_t i = locked; i-- > 0;)
        parts->of_point[i] = parents[i] == i ? parts->count++ : parts->of_point[parents[i]];
}

static void list_triangles(part_list *parts)
{
    const piece *work = parts->work;
    for (uint32_t triangle = 0; triangle < work->triangle_count; triangle++) {
        uint32_t index = parts->of_point[work->corners[3 * triangle].point];
        if (index != PIECE_NONE)
            parts->items[index].count++;
    }
    for (uint32_t i = 1; i < parts->count; i++)
        parts->items[i].first = parts->items[i - 1].first + parts->items[i - 1].count;

    for (uint32_t triangle = 0; triangle < work->triangle_count; triangle++) {
        uint32_t index = parts->of_point[work->corners[3 * triangle].point];
        if (index != PIECE_NONE)
            parts->triangles[parts->items[index].first + parts->items[index].live_count++] = triangle;
    }
}

static void blend_look(part_look *look, float area, const part_look *other, float other_area)
{
    float share = other_area > 0 ? other_area / (area + other_area) : 0;
    look->facing = glms_vec3_lerp(look->facing, other->facing, share);
    look->normal = glms_vec3_lerp(look->normal, other->normal, share);
    look->color = glms_vec3_lerp(look->color, other->color, share);
    look->uv = glms_vec2_lerp(look->uv, other->uv, share);
}

static part_look measure_look(const part_list *parts, const part *item)
{
    part_look mean = {0};
    const piece *work = parts->work;
    float area = 0;
    for (uint32_t i = item->first; i < item->first + item->count; i++) {
        if (work->is_removed[parts->triangles[i]])
            continue;
        float3 cross = triangle_cross(work, parts->triangles[i]);
        part_look look = {.facing = unit_or_zero(cross)};
        for (uint32_t corner = 0; corner < 3; corner++) {
            const wedge_values *values = corner_values(work, 3 * parts->triangles[i] + corner);
            look.normal = glms_vec3_muladds(values->normal, 1.0f / 3, look.normal);
            look.color = glms_vec3_muladds(glms_vec3(values->color), 1.0f / 3, look.color);
            look.uv = glms_vec2_muladds(values->uvs[0], 1.0f / 3, look.uv);
        }
        blend_look(&mean, area, &look, glms_vec3_norm(cross));
        area += glms_vec3_norm(cross);
    }
    return mean;
}

static void describe(const part_list *parts, part *item)
{
    item->look = measure_look(parts, item);
    const float least_facing = 0.6f; // A half sphere has 0.5.
    item->is_card = glms_vec3_norm(item->look.facing) > least_facing;

    // A solid that became one triangle would have no back, and a curved tile would keep only one flank, which glints.
    const float least_flat_facing = parts->work->source->material->double_sided ? least_facing : 0.9f;
    item->least_count = glms_vec3_norm(item->look.facing) > least_flat_facing ? 1 : SOLID_LEAST_TRIANGLES;
    for (uint32_t i = item->first; i < item->first + item->count; i++) {
        parts->originals[i] = cutout_veil(parts->work, parts->triangles[i], item->is_card);
        moments own = moments_of_triangle(parts->originals[i].corners, parts->originals[i].opacity);
        moments_add(&item->whole, &own);
    }
    item->own_spread = item->whole.spread;
}

// Cards are taken to be scattered through the box that has their spread, and to hide each other by Beer's law.
static void estimate_exposure(part_list *parts)
{
    moments cards = {0};
    for (uint32_t i = 0; i < parts->count; i++)
        if (parts->items[i].is_card)
            moments_add(&cards, &parts->items[i].whole);

    mat3s axes = principal_axes(&cards.spread);
    float3 half = half_extents(&cards.spread, &axes);
    float outline = 2 * (half.x * half.y + half.y * half.z + half.z * half.x);
    float layers = outline > 0 ? cards.area / 2 / outline : 0;
    for (uint32_t i = 0; i < parts->count; i++)
        parts->items[i].exposure = parts->items[i].is_card ? 1 / MAX(layers, 1) : 1;
}

static int compare_ranks(const void *first, const void *second)
{
    const ranked_part *a = first;
    const ranked_part *b = second;
    return a->centre.x != b->centre.x ? (a->centre.x < b->centre.x ? -1 : 1)
                                      : (a->part > b->part) - (a->part < b->part);
}

static void sort_parts(part_list *parts)
{
    moments centres = {0};
    for (uint32_t i = 0; i < parts->count; i++)
        moments_add(&centres, &(moments){.area = 1, .centre = parts->items[i].whole.centre});
    float3 spread = centres.spread.diagonal;
    int axis = spread.x == glms_vec3_max(spread) ? 0 : spread.y > spread.z ? 1 : 2;

    for (uint32_t i = 0; i < parts->count; i++) {
        const float *centre = parts->items[i].whole.centre.raw;
        parts->sorted[i] = (ranked_part){{{centre[axis], centre[(axis + 1) % 3], centre[(axis + 2) % 3]}}, i};
    }
    qsort(parts->sorted, parts->count, sizeof *parts->sorted, compare_ranks);
    for (uint32_t i = 0; i < parts->count; i++)
        parts->items[parts->sorted[i].part].rank = i;
}

bool parts_find(part_list *parts, piece *work)
{
    arena *memory = &work->memory;
    *parts = (part_list){.work = work, .of_point = ARENA_NEW(memory, uint32_t, work->point_count + 1)};
    uint32_t *parents = ARENA_NEW(memory, uint32_t, work->point_count + 1);
    if (!parts->of_point || !parents)
        return false;
    label_points(parts, parents);
    if (parts->count == 0)
        return true;

    parts->items = ARENA_NEW(memory, part, parts->count);
    parts->sorted = ARENA_NEW(memory, ranked_part, parts->count);
    parts->triangles = ARENA_NEW(memory, uint32_t, work->triangle_count);
    parts->originals = ARENA_NEW(memory, veil, work->triangle_count);
    if (!parts->items || !parts->sorted || !parts->triangles || !parts->originals)
        return false;

    list_triangles(parts);
    for (uint32_t i = 0; i < parts->count; i++) {
        parts->items[i].heir = i;
        parts->items[i].match = PIECE_NONE;
        describe(parts, &parts->items[i]);
    }
    estimate_exposure(parts);
    sort_parts(parts);
    return true;
}

float part_vanishing_cost(const part *item)
{
    // On average a card covers half its area, and a convex solid a quarter.
    return item->whole.area / (item->is_card ? 2 : 4) * item->exposure;
}

// A squared length: how far apart two parts are, and how different in shape and look.
static float unlikeness(const part *a, const part *b)
{
    symmetric gap = a->whole.spread;
    symmetric_add(&gap, &b->whole.spread, -1);
    float size = symmetric_trace(&a->whole.spread) + symmetric_trace(&b->whole.spread);

    float look = glms_vec3_distance2(a->look.facing, b->look.facing) / 4 +
                 glms_vec3_distance2(a->look.color, b->look.color) +
                 MIN(glms_vec2_distance2(a->look.uv, b->look.uv), 1);
    return glms_vec3_distance2(a->whole.centre, b->whole.centre) + 3 * symmetric_norm2(&gap) / MAX(size, FLT_MIN) +
           look * a->whole.area;
}

static uint32_t find_match(const part_list *parts, const part *item)
{
    float3 centre = parts->sorted[item->rank].centre;
    uint32_t best = PIECE_NONE;
    float least = FLT_MAX;
    for (int64_t step = -1; step <= 1; step += 2) {
        uint32_t tried = 0;
        for (int64_t rank = item->rank + step; rank >= 0 && rank < parts->count; rank += step) {
            const ranked_part *other = &parts->sorted[rank];
            float along = other->centre.x - centre.x;
            if (along * along >= least || (best != PIECE_NONE && ++tried > MOST_NEIGHBOURS_TRIED))
                break;
            if (glms_vec3_distance2(other->centre, centre) >= least || parts->items[other->part].heir != other->part)
                continue;

            float difference = unlikeness(item, &parts->items[other->part]);
            best = difference < least ? other->part : best;
            least = MIN(least, difference);
        }
    }
    return best;
}

bool part_plan_drop(const part_list *parts, uint32_t index, float *cost)
{
    part *item = &parts->items[index];
    if (item->match == PIECE_NONE || parts->items[item->match].has_changed)
        item->match = find_match(parts, item);
    if (item->match == PIECE_NONE)
        return false;

    *cost = MIN(part_vanishing_cost(item), unlikeness(item, &parts->items[item->match]));
    return true;
}

void part_drop(part_list *parts, uint32_t index)
{
    part *item = &parts->items[index];
    part *heir = &parts->items[item->match];
    blend_look(&heir->look, heir->whole.area, &item->look, item->whole.area);
    moments_add(&heir->whole, &item->whole);
    heir->has_changed = item->has_changed = true;

    for (uint32_t i = item->first; i < item->first + item->count; i++)
        parts->work->is_removed[parts->triangles[i]] = true;
    parts->work->live_count -= item->live_count;
    item->live_count = 0;
    item->heir = item->match;
}

void part_restore_look(const part_list *parts, const part *item, bool *is_done)
{
    // A mean normal says nothing of parts that faced many ways.
    const float least_agreement = 0.3f;
    part_look now = measure_look(parts, item);
    bool turns = item->is_card && glms_vec3_dot(now.facing, item->look.facing) > least_agreement;
    float3 turn = turns ? glms_vec3_sub(unit_or_zero(item->look.normal), unit_or_zero(now.normal)) : glms_vec3_zero();
    float4 tint = glms_vec4(glms_vec3_sub(item->look.color, now.color), 0);

    for (uint32_t i = 0; i < 3 * item->count; i++) {
        uint32_t corner = 3 * parts->triangles[item->first + i / 3] + i % 3;
        bool *wedge_is_done = &is_done[parts->work->corners[corner].wedge];
        if (parts->work->is_removed[corner / 3] || *wedge_is_done)
            continue;
        wedge_values *values = corner_values(parts->work, corner);
        values->normal = glms_vec3_add(values->normal, turn);
        values->color = glms_vec4_maxv(glms_vec4_add(values->color, tint), glms_vec4_zero());
        *wedge_is_done = true;
    }
}
