#include "scene/land/squares.h"

#include "base/points.h"
#include "scene/land/regions.h"

static const double widest_m = 128;
static const double leeway = 1.25; // A square stays until it is this much further than it had to be to come.

// A close scatter has narrower squares, so that one can be listed at once.
static double side_of(const land *owner)
{
    const double most_regions = 16;
    return owner->kind->news == QL_REGION_SCATTER ? MIN(widest_m, most_regions * owner->finest_m.x) : widest_m;
}

// From the bed's origin.
static ql_bounds area_of(const land *owner, uint2 place)
{
    double side_m = side_of(owner);
    const ql_point *whole_m = &owner->ground->size_m;
    return (ql_bounds){{place.x * side_m, 0, place.y * side_m},
                       {MIN((place.x + 1) * side_m, whole_m->x), whole_m->y, MIN((place.y + 1) * side_m, whole_m->z)}};
}

static bool is_near(const land *owner, uint2 place, eye_list eyes, double reach_m)
{
    ql_bounds area = area_of(owner, place);
    for (uint32_t i = 0; i < eyes.count; i++) {
        ql_point at = point_minus(eyes.items[i].position, owner->ground->origin);
        if (hypot(at.x - CLAMP(at.x, area.min.x, area.max.x), at.z - CLAMP(at.z, area.min.z, area.max.z)) < reach_m)
            return true;
    }
    return false;
}

static int compare_places(const void *first, const void *second)
{
    uint2 a = ((const told_square *)first)->place;
    uint2 b = ((const told_square *)second)->place;
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

static bool post(scene *world, land *owner, uint2 place)
{
    ql_bounds area = area_of(owner, place);
    ql_point origin = owner->ground->origin;
    ql_region_event event = {QL_REGION_LOADED, owner->kind->news,
                             .bounds = {point_step(area.min, origin, 1), point_step(area.max, origin, 1)},
                             .land = {pool_id(&world->objects, owner->object)}};
    event.bounds.min.y = owner->root.box.min.y;
    event.bounds.max.y = owner->root.box.max.y;
    if (!ARRAY_RESERVE(owner->squares.told, owner->squares.told.count + 1))
        return false;

    uint32_t notice = news_post(&world->news, event, owner->object);
    return notice != NO_INDEX && ARRAY_PUSH(owner->squares.told, (told_square){place, notice});
}

static bool post_round(scene *world, land *owner, const land_eye *eye, double reach_m)
{
    land_squares *squares = &owner->squares;
    uint32_t sorted = squares->told.count;
    if (sorted > 0)
        qsort(squares->told.items, sorted, sizeof(told_square), compare_places);

    double side_m = side_of(owner);
    ql_point at = point_minus(eye->position, owner->ground->origin);
    const ql_point *whole_m = &owner->ground->size_m;
    uint2 first = {(uint32_t)(CLAMP(at.x - reach_m, 0, whole_m->x) / side_m),
                   (uint32_t)(CLAMP(at.z - reach_m, 0, whole_m->z) / side_m)};
    uint2 end = {(uint32_t)ceil(CLAMP(at.x + reach_m, 0, whole_m->x) / side_m),
                 (uint32_t)ceil(CLAMP(at.z + reach_m, 0, whole_m->z) / side_m)};
    for (told_square each = {.place = first}; each.place.y < end.y; each.place.y++) {
        for (each.place.x = first.x; each.place.x < end.x; each.place.x++) {
            bool is_told = sorted > 0 && bsearch(&each, squares->told.items, sorted, sizeof each, compare_places);
            if (!is_told && is_near(owner, each.place, (eye_list){eye, 1}, reach_m) && !post(world, owner, each.place))
                return false;
        }
    }
    return true;
}

static void withdraw(scene *world, land_squares *squares, uint32_t index)
{
    news_withdraw(&world->news, squares->told.items[index].notice);
    ARRAY_SWAP_REMOVE(squares->told, index);
}

bool squares_follow(scene *world, land *owner, eye_list eyes, float reach_m)
{
    const double most_sides = 64;
    const double slack_share = 0.05;
    land_squares *squares = &owner->squares;
    bool is_due = world->lands.travel.m >= squares->due_m || reach_m != squares->reach_m;
    if (owner->kind->news == QL_REGION_OBJECTS || !is_due || !owner->root.content)
        return true;

    double near_m = MIN(reach_m, most_sides * side_of(owner));
    squares->reach_m = reach_m;
    squares->due_m = world->lands.travel.m + slack_share * near_m;
    for (uint32_t i = squares->told.count; i-- > 0;)
        if (!is_near(owner, squares->told.items[i].place, eyes, leeway * near_m))
            withdraw(world, squares, i);
    for (uint32_t i = 0; i < eyes.count; i++)
        if (!post_round(world, owner, &eyes.items[i], (1 + slack_share) * near_m))
            return false;
    return true;
}

void squares_withdraw(scene *world, land *owner, const ql_bounds *area)
{
    land_squares *squares = &owner->squares;
    for (uint32_t i = squares->told.count; i-- > 0;) {
        ql_bounds own = area_of(owner, squares->told.items[i].place);
        if (!area || land_areas_meet(owner, area, &own, 0))
            withdraw(world, squares, i);
    }
    squares->due_m = 0;
    if (!area)
        ARRAY_FREE(squares->told);
}
