// qianli/light.h
#include "api/checks.h"

static bool check_light(ql_world *world, const ql_light_desc *desc, const char *function)
{
    if (!desc)
        return report(world->renderer, function, "`desc` is NULL");
    if ((uint32_t)desc->kind > QL_LIGHT_SUN)
        return report(world->renderer, function, "`kind` is not a ql_light_kind");
    if (desc->color.r < 0 || desc->color.g < 0 || desc->color.b < 0)
        return report(world->renderer, function, "the colour is negative");

    if (desc->temperature_k != 0 && !(desc->temperature_k >= 1000 && desc->temperature_k <= 40000))
        return report(world->renderer, function, "`temperature_k` must be from 1,000 to 40,000");
    if (desc->source_radius_degrees > 45)
        return report(world->renderer, function, "`source_radius_degrees` must be at most 45");

    const float numbers[] = {desc->intensity,          desc->range_m,         desc->inner_cone_degrees,
                             desc->outer_cone_degrees, desc->source_radius_m, desc->source_radius_degrees};
    return (is_in_world(desc->position) && IS_FINITE(desc->direction) && IS_FINITE(desc->color) &&
            IS_FINITE(numbers)) ||
           report(world->renderer, function, "a number is NaN or infinite");
}

ql_light ql_light_create(ql_world *world, const ql_light_desc *desc)
{
    if (!world || !check_light(world, desc, __func__))
        return (ql_light){0};

    ql_error error;
    uint32_t index = scene_add_light(&world->contents, desc, &error);
    if (index == NO_INDEX)
        keep_fault(world->renderer, &error);
    return (ql_light){pool_id(&world->contents.lights, index)};
}

void ql_light_update(ql_world *world, ql_light light, const ql_light_desc *desc)
{
    ql_error error;
    uint32_t index = world ? FIND(world->renderer, &world->contents.lights, light, "light") : NO_INDEX;
    if (index == NO_INDEX || !check_light(world, desc, __func__))
        return;

    ql_light_desc wanted = *desc;
    const scene_light *old = scene_light_at(&world->contents, index);
    if (old->is_in_model) {
        wanted.position = old->given.position;
        wanted.direction = old->given.direction;
    }
    if (!scene_set_light(&world->contents, index, &wanted, &error))
        keep_fault(world->renderer, &error);
}

void ql_light_destroy(ql_world *world, ql_light light)
{
    uint32_t index = world && light.id ? FIND(world->renderer, &world->contents.lights, light, "light") : NO_INDEX;
    if (index != NO_INDEX && REQUIRE(world->renderer, !scene_light_at(&world->contents, index)->is_in_model,
                                     "the light belongs to an object, and ends with it"))
        scene_remove_light(&world->contents, index);
}
