// qianli/water.h
#include "api/checks.h"
#include "base/points.h"

#define WRONG_KIND "the object is not from ql_water_create"

ql_object ql_water_create(ql_world *world, const ql_water_desc *desc, ql_error *error)
{
    if (!NEED(world, error))
        return (ql_object){0};

    desc = desc ? desc : &(ql_water_desc){0};
    uint32_t index =
        is_in_world(desc->position) || fail(error, QL_ERROR_ARGUMENT, "its position is NaN, or beyond 6e10 m")
            ? water_add(waters_of(world), desc, &world->renderer->imports, error)
            : NO_INDEX;
    if (index == NO_INDEX)
        return (ql_object){fail_within(error, "%s", __func__)};
    return (ql_object){pool_id(&world->contents.objects, index)};
}

bool ql_water_restyle(ql_world *world, ql_object water, const ql_water_desc *desc, ql_error *error)
{
    if (!NEED(world, error) || !NEED(desc, error) ||
        FIND_OR_FAIL(&world->contents.objects, water, "water", error) == NO_INDEX)
        return false;

    water_body *body = water_of(&world->waters, water.id);
    return (body ? water_restyle(&world->waters, body, desc, error) : fail(error, QL_ERROR_ARGUMENT, WRONG_KIND)) ||
           fail_within(error, "%s", __func__);
}

// Makes the place a plan one. NULL, with the fault kept, if there is no such water or place.
static const water_body *find_water(ql_world *world, ql_object water, ql_point *place, const char *function)
{
    if (!world || find_or_report(world->renderer, &world->contents.objects, water.id, function, "water") == NO_INDEX)
        return NULL;

    const water_body *body = water_of(&world->waters, water.id);
    if (!body || !is_in_world(*place)) {
        report(world->renderer, function, body ? "the place is NaN, or beyond 6e10 m" : WRONG_KIND);
        return NULL;
    }
    scene_apply_moves(&world->contents);
    *place = point_minus(*place, water_position(waters_of(world), body));
    return body;
}

double ql_water_height(ql_world *world, ql_object water, double x, double z)
{
    ql_point place = {x, 0, z};
    const water_body *body = find_water(world, water, &place, __func__);
    return body ? water_height_m(waters_of(world), body, place.x, place.z) - place.y : NAN;
}

ql_vec2 ql_water_flow(ql_world *world, ql_object water, double x, double z)
{
    ql_point place = {x, 0, z};
    const water_body *body = find_water(world, water, &place, __func__);
    float4 point = body ? chart_at(&body->shape, place.x, place.z) : GLMS_VEC4_ZERO;
    return point.w > 0 ? (ql_vec2){point.y, point.z} : (ql_vec2){0, 0};
}

static bool check_radius(ql_world *world, float radius_m, const char *function)
{
    return (radius_m >= 0 && radius_m <= 100) ||
           report(world->renderer, function, "the radius must be from 0 to 100 m");
}

void ql_world_splash(ql_world *world, ql_point place, float radius_m)
{
    if (!world || !REQUIRE(world->renderer, is_in_world(place), "the place is NaN, or beyond 6e10 m") ||
        !check_radius(world, radius_m, __func__) || radius_m == 0)
        return;

    scene_apply_moves(&world->contents);
    waters_splash(waters_of(world), place, radius_m, 1, world->contents.time_s);
}

void ql_object_stir_water(ql_world *world, ql_object object, float radius_m)
{
    if (FIND_OBJECT(world, object) != NO_INDEX && check_radius(world, radius_m, __func__))
        (void)REQUIRE_MEMORY(world->renderer, waters_set_stirrer(&world->waters, object.id, radius_m));
}
