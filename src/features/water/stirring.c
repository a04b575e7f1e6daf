// What starts rings: splashes, and objects that move through a surface.
#include "base/points.h"
#include "features/water/bodies.h"

void waters_splash(water_world world, ql_point place, float radius_m, float strength, double time_s)
{
    const float crest_heights = 2; // In the waves' root mean square.
    water_set *waters = world.waters;
    for (water_body *body = waters->bodies.items; body < waters->bodies.items + waters->bodies.count; body++) {
        if (pool_find(&world.contents->objects, body->object) == NO_INDEX)
            continue;

        ql_point at = point_minus(place, water_position(world, body));
        float4 point = chart_at(&body->shape, at.x, at.z);
        const sea_state *sea = point.w > -radius_m ? water_sea(world, body) : NULL;
        if (sea &&
            fabs(at.y - point.x) <= radius_m + crest_heights * sea->waves.facts.height_m * water_wave_scale(body))
            rings_add(&body->rings, (water_ring){at.x, at.z, time_s, radius_m, strength});
    }
    waters->edit_count++;
}

bool waters_set_stirrer(water_set *waters, uint64_t object, float radius_m)
{
    uint32_t place = ROSTER_FIND(waters->stirrers, object);
    if (place == NO_INDEX)
        return radius_m == 0 || ROSTER_ADD(waters->stirrers, (stirrer){.object = object, radius_m});

    waters->stirrers.items[place].radius_m = radius_m;
    if (radius_m == 0)
        ROSTER_REMOVE(waters->stirrers, place);
    return true;
}

float waters_stirrer_radius_m(const water_set *waters, uint64_t object)
{
    uint32_t place = ROSTER_FIND(waters->stirrers, object);
    return place != NO_INDEX ? waters->stirrers.items[place].radius_m : 0;
}

// Rings that start a radius apart along its way add up to a wake. A jump leaves none.
static void follow(water_world world, stirrer *moved, ql_point now)
{
    const double longest_radii = 16;
    const double longest_wait_s = 0.25; // A ring is not dated from before a pause.
    const float strength = 0.45f;
    double time_s = world.contents->time_s;
    ql_point way = point_minus(now, moved->place);
    double radii = point_length(way) / moved->radius_m;
    if (!moved->is_placed || radii > longest_radii || time_s < moved->time_s) {
        *moved = (stirrer){moved->object, moved->radius_m, true, now, time_s};
        return;
    }

    double start_s = MAX(moved->time_s, time_s - longest_wait_s);
    for (int step = 1; step <= (int)radii; step++) {
        moved->place = point_step(moved->place, way, 1 / radii);
        moved->time_s = start_s + (time_s - start_s) * step / radii;
        waters_splash(world, moved->place, moved->radius_m, strength, moved->time_s);
    }
}

void waters_follow_stirrers(water_world world)
{
    water_set *waters = world.waters;
    for (uint32_t i = waters->stirrers.count; i-- > 0;) {
        stirrer *each = &waters->stirrers.items[i];
        uint32_t object = pool_find(&world.contents->objects, each->object);
        if (object == NO_INDEX)
            ROSTER_REMOVE(waters->stirrers, i);
        else if (object_at(world.contents, object)->is_unseen)
            each->is_placed = false;
        else
            follow(world, each, object_placement(world.contents, object).translation);
    }
}
