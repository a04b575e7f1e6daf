// qianli/weather.h
#include "api/checks.h"

static bool check_prints(ql_world *world, const ql_print_desc *desc, const char *function)
{
    const char *fault = print_desc_fault(desc);
    return !fault || report(world->renderer, function, fault);
}

void ql_object_shed_weather(ql_world *world, ql_object object, bool sheds)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX) {
        object_at(&world->contents, index)->sheds_weather = sheds;
        object_restyle(&world->contents, index);
    }
}

void ql_object_leave_prints(ql_world *world, ql_object object, const ql_print_desc *desc)
{
    if (FIND_OBJECT(world, object) != NO_INDEX && (!desc || check_prints(world, desc, __func__)) &&
        REQUIRE_MEMORY(world->renderer, prints_set_walker(&world->weather.prints, object.id, desc)) && desc)
        ql_object_shed_weather(world, object, true);
}

void ql_world_add_print(ql_world *world, ql_point place, ql_vec3 heading, const ql_print_desc *desc)
{
    const float longest_furrow_m = 16;
    desc = desc ? desc : &(ql_print_desc){0};
    if (world && check_prints(world, desc, __func__) &&
        REQUIRE(world->renderer, is_in_world(place) && IS_FINITE(heading),
                "a number is NaN or infinite, or the place is beyond 6e10 m") &&
        REQUIRE(world->renderer,
                desc->shape != QL_PRINT_FURROW || glms_vec3_norm(float3_from(heading)) <= longest_furrow_m,
                "a furrow may be at most 16 m long"))
        (void)REQUIRE_MEMORY(world->renderer, prints_add(&world->weather.prints, place, float3_from(heading), desc));
}

static const char *fault_of_trail(const ql_trail_desc *desc)
{
    if (!desc->points || desc->point_count < 2)
        return "it needs at least two points";
    for (uint32_t i = 0; i < desc->point_count; i++)
        if (!is_in_world(desc->points[i]))
            return "a point is NaN, or beyond 6e10 m";
    return print_desc_fault(&desc->prints);
}

ql_trail ql_trail_create(ql_world *world, const ql_trail_desc *desc, ql_error *error)
{
    if (!NEED(world, error) || !NEED(desc, error))
        return (ql_trail){0};

    const char *fault = fault_of_trail(desc);
    uint32_t index = !fault || fail(error, QL_ERROR_ARGUMENT, "%s", fault)
                         ? prints_add_trail(&world->weather.prints, desc, error)
                         : NO_INDEX;
    if (index == NO_INDEX)
        return (ql_trail){fail_within(error, "%s", __func__)};
    return (ql_trail){pool_id(&world->weather.prints.trails, index)};
}

void ql_trail_destroy(ql_world *world, ql_trail ended)
{
    uint32_t index =
        world && ended.id ? FIND(world->renderer, &world->weather.prints.trails, ended, "trail") : NO_INDEX;
    if (index != NO_INDEX)
        prints_remove_trail(&world->weather.prints, index);
}
