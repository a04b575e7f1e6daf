#include "features/weather/prints.h"

#include "base/points.h"
#include "shading/view.h"

#include <string.h>

enum {
    MOST_FADING = 16384,
    MOST_LASTING = 49000, // With those, an index has 16 bits.
};

static const float lasting_s = 1e30f;

typedef uint16_t bucket[BUCKET_PRINTS]; // Those in use come first.

const char *print_desc_fault(const ql_print_desc *desc)
{
    if ((uint32_t)desc->shape > QL_PRINT_FURROW)
        return "its shape is not a ql_print_shape";
    if (desc->width_m != 0 && !(desc->width_m >= 0.01f && desc->width_m <= 4))
        return "`width_m` must be from 0.01 to 4";
    if (!(desc->length_m >= 0 && desc->length_m <= 4 && desc->weight >= 0 && desc->weight <= 1))
        return "`length_m` must be from 0 to 4, and `weight` from 0 to 1";
    return desc->stride_m == 0 || (desc->stride_m >= 0.01f && desc->stride_m <= 100)
               ? NULL
               : "`stride_m` must be from 0.01 to 100";
}

static ql_print_desc with_defaults(ql_print_desc desc)
{
    desc.width_m = or_default(desc.width_m, 0.12f);
    desc.length_m = or_default(desc.length_m, MIN((desc.shape == QL_PRINT_BOOT ? 2.5f : 1.3f) * desc.width_m, 4));
    desc.stride_m =
        desc.shape == QL_PRINT_FURROW ? MAX(desc.width_m, 0.25f) : or_default(desc.stride_m, 2.3f * desc.length_m);
    desc.weight = or_default(desc.weight, 1);
    return desc;
}

// A full bucket gives up its oldest.
static void enter(const print_set *set, uint16_t *numbers, uint32_t index)
{
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < BUCKET_PRINTS; i++) {
        if (numbers[i] == 0 || numbers[i] == index + 1) {
            oldest = i;
            break;
        }
        const gpu_print *rows = table_row(&set->prints, 0);
        oldest = rows[numbers[i] - 1].start_s < rows[numbers[oldest] - 1].start_s ? i : oldest;
    }
    numbers[oldest] = (uint16_t)(index + 1);
}

static void leave(uint16_t *numbers, uint32_t index)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < BUCKET_PRINTS; i++)
        if (numbers[i] != index + 1)
            numbers[kept++] = numbers[i];
    memset(numbers + kept, 0, (BUCKET_PRINTS - kept) * sizeof *numbers);
}

static void file_print(print_set *set, uint32_t index, bool enters)
{
    const gpu_print *row = table_row(&set->prints, index);
    float3 toe = glms_vec3_add(row->heel, row->step);
    float margin_m = PRINT_RIM_RADII * row->radius_m + PRINT_SLANT_M;
    float3 low = glms_vec3_subs(glms_vec3_minv(row->heel, toe), margin_m);
    float3 high = glms_vec3_adds(glms_vec3_maxv(row->heel, toe), margin_m);
    for (int32_t z = (int32_t)floorf(low.z); (float)z <= high.z; z++) {
        for (int32_t x = (int32_t)floorf(low.x); (float)x <= high.x; x++) {
            uint16_t *numbers =
                table_edit(&set->buckets, print_bucket((uint32_t)row->cell.x * (uint32_t)CELL_M + (uint32_t)x,
                                                       (uint32_t)row->cell.z * (uint32_t)CELL_M + (uint32_t)z));
            if (enters)
                enter(set, numbers, index);
            else
                leave(numbers, index);
        }
    }
}

static void remove_print(print_set *set, uint32_t index)
{
    file_print(set, index, false);
    pool_release(&set->slots, index);
}

static bool open_tables(print_set *set)
{
    if (set->buckets.count > 0)
        return true;

    set->slots.item_size = 1;
    set->prints.row_size = sizeof(gpu_print);
    set->buckets.row_size = sizeof(bucket);
    bool has_room = table_extend(&set->buckets, PRINT_BUCKETS);
    for (uint32_t i = 0; has_room && i < PRINT_BUCKETS; i++)
        table_edit(&set->buckets, i);
    return has_room;
}

// It joins a trail's prints, or with none those that fade.
static bool press(print_set *set, ql_point heel, float3 step, const ql_print_desc *desc, trail *owner)
{
    index_list *list = owner ? &owner->prints : &set->fading;
    if (!owner && set->fading.count - set->first_fading == MOST_FADING)
        remove_print(set, set->fading.items[set->first_fading++]);
    uint32_t index = open_tables(set) && ARRAY_RESERVE(*list, list->count + 1)
                         ? pool_add_with_row(&set->slots, &set->prints, NULL)
                         : NO_INDEX;
    if (index == NO_INDEX)
        return false;

    gpu_print *row = table_edit(&set->prints, index);
    *row = (gpu_print){.start_s = owner ? lasting_s : (float)set->clock_s,
                       .radius_m = desc->width_m / 2,
                       .step = step,
                       .weight = desc->weight,
                       .shape = desc->shape};
    split_position(heel, &row->cell, &row->heel);
    row->seed = 50 * cell_random((uint32_t)(int32_t)(100 * row->heel.x), (uint32_t)(int32_t)(100 * row->heel.z), 0);
    file_print(set, index, true);
    set->lasting_count += owner != NULL;
    return ARRAY_PUSH(*list, index);
}

static bool press_foot(print_set *set, ql_point middle, float3 heading, const ql_print_desc *desc, trail *owner)
{
    float3 step = glms_vec3_scale_as(heading, MAX(desc->length_m - desc->width_m, 0));
    return press(set, point_add_scaled(middle, step, -0.5), step, desc, owner);
}

bool prints_add(print_set *set, ql_point place, float3 heading, const ql_print_desc *desc)
{
    ql_print_desc full = with_defaults(*desc);
    return desc->shape == QL_PRINT_FURROW ? press(set, place, heading, &full, NULL)
                                          : press_foot(set, place, heading, &full, NULL);
}

// Takes as many whole strides toward a place as there is room for.
static bool stride_to(print_set *set, gait *steps, ql_point goal, trail *owner)
{
    const float toe_turn = 0.12f;
    const ql_print_desc *desc = &steps->desc;
    float3 way = point_offset(goal, steps->place);
    float way_m = hypotf(way.x, way.z);
    bool has_room = true;
    if (desc->shape == QL_PRINT_FURROW && (owner || way_m >= desc->stride_m)) {
        uint32_t pieces = (uint32_t)ceilf(way_m);
        for (uint32_t i = 0; has_room && i < pieces; i++)
            has_room = press(set, point_add_scaled(steps->place, way, (double)i / pieces),
                             glms_vec3_divs(way, (float)pieces), desc, owner);
        steps->place = goal;
        return has_room;
    }

    for (uint32_t i = 0; has_room && i < (uint32_t)(way_m / desc->stride_m); i++) {
        steps->place = point_add_scaled(steps->place, way, desc->stride_m / way_m);
        steps->is_left = !steps->is_left;
        float3 aside = glms_vec3_scale((float3){{way.z, 0, -way.x}}, steps->is_left ? 1 : -1);
        has_room = press_foot(set, point_add_scaled(steps->place, aside, 0.85f * desc->width_m / way_m),
                              glms_vec3_muladds(aside, toe_turn, way), desc, owner);
    }
    return has_room;
}

static double count_prints(const ql_trail_desc *desc)
{
    ql_print_desc full = with_defaults(desc->prints);
    double count = 0;
    for (uint32_t i = 1; i < desc->point_count; i++) {
        double way_m = point_length(point_minus(desc->points[i], desc->points[i - 1]));
        count += full.shape == QL_PRINT_FURROW ? ceil(way_m) : way_m / full.stride_m;
    }
    return count;
}

uint32_t prints_add_trail(print_set *set, const ql_trail_desc *desc, ql_error *error)
{
    if (count_prints(desc) + set->lasting_count > MOST_LASTING) {
        fail(error, QL_ERROR_LIMIT, "a world's trails may have at most 49,000 prints");
        return NO_INDEX;
    }

    set->trails.item_size = sizeof(trail);
    uint32_t index = pool_add(&set->trails);
    ql_point *points = index == NO_INDEX ? NULL : memory_allocate(desc->point_count * sizeof *points);
    bool has_room = points != NULL;
    if (has_room) {
        trail *made = pool_at(&set->trails, index);
        made->desc = *desc;
        made->desc.points = memcpy(points, desc->points, desc->point_count * sizeof *points);
        gait steps = {with_defaults(desc->prints), .place = points[0]};
        for (uint32_t i = 1; has_room && i < desc->point_count; i++)
            has_room = stride_to(set, &steps, points[i], made);
    }
    if (has_room)
        return index;

    if (index != NO_INDEX)
        prints_remove_trail(set, index);
    fail_memory(error);
    return NO_INDEX;
}

void prints_remove_trail(print_set *set, uint32_t index)
{
    trail *ended = pool_at(&set->trails, index);
    for (uint32_t i = 0; i < ended->prints.count; i++)
        remove_print(set, ended->prints.items[i]);
    set->lasting_count -= ended->prints.count;
    ARRAY_FREE(ended->prints);
    memory_free((void *)ended->desc.points);
    pool_release(&set->trails, index);
}

bool prints_set_walker(print_set *set, uint64_t object, const ql_print_desc *desc)
{
    uint32_t place = ROSTER_FIND(set->walkers, object);
    if (place != NO_INDEX)
        ROSTER_REMOVE(set->walkers, place);
    return !desc || ROSTER_ADD(set->walkers, (walker){object, *desc, {.desc = with_defaults(*desc)}});
}

const ql_print_desc *prints_walker_desc(const print_set *set, uint64_t object)
{
    uint32_t place = ROSTER_FIND(set->walkers, object);
    return place != NO_INDEX ? &set->walkers.items[place].given : NULL;
}

// A jump leaves no prints on its way.
static bool follow_walkers(print_set *set, const scene *world)
{
    const double longest_m = 4;
    bool has_room = true;
    for (uint32_t i = set->walkers.count; i-- > 0;) {
        gait *steps = &set->walkers.items[i].steps;
        uint32_t object = pool_find(&world->objects, set->walkers.items[i].object);
        if (object == NO_INDEX) {
            ROSTER_REMOVE(set->walkers, i);
            continue;
        }

        ql_point now = object_placement(world, object).translation;
        if (!steps->is_placed || point_length(point_minus(now, steps->place)) > longest_m + steps->desc.stride_m)
            steps->place = now;
        steps->is_placed = !object_at(world, object)->is_unseen;
        has_room &= !steps->is_placed || stride_to(set, steps, now, NULL);
    }
    return has_room;
}

bool prints_update(print_set *set, const scene *world, float pace, float life_s)
{
    set->clock_s += set->has_run ? pace * MAX(world->time_s - set->time_s, 0) : 0;
    set->time_s = world->time_s;
    set->has_run = true;

    index_list *fading = &set->fading;
    while (set->first_fading < fading->count &&
           set->clock_s - ((const gpu_print *)table_row(&set->prints, fading->items[set->first_fading]))->start_s >
               life_s)
        remove_print(set, fading->items[set->first_fading++]);
    if (set->first_fading > fading->count / 2) {
        fading->count -= set->first_fading;
        memmove(fading->items, fading->items + set->first_fading, fading->count * sizeof *fading->items);
        set->first_fading = 0;
    }
    return follow_walkers(set, world);
}

bool prints_exist(const print_set *set)
{
    return set->lasting_count > 0 || set->fading.count > set->first_fading;
}

void prints_free(print_set *set, gpu *device)
{
    for (uint32_t i = 0; i < set->trails.slots.count; i++)
        if (pool_is_live(&set->trails, i))
            prints_remove_trail(set, i);
    pool_free(&set->trails);
    pool_free(&set->slots);
    table_free(&set->prints, device);
    table_free(&set->buckets, device);
    ARRAY_FREE(set->fading);
    ROSTER_FREE(set->walkers);
}
