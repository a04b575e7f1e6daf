// qianli/probe.h
#include "api/checks.h"

#define FIND_PROBE(world, probe) \
    ((world) ? FIND((world)->renderer, &(world)->probes.placed.shapes, probe, "probe") : NO_INDEX)

static const ql_probe_desc default_probe;

static bool check_probe(ql_world *world, const ql_probe_desc *desc, const char *function)
{
    const float largest_m = 1e6f;
    if (!is_in_world(desc->centre) || !IS_FINITE(desc->size_m) || !IS_FINITE(desc->rotation) ||
        !IS_FINITE(desc->radius_m) || !IS_FINITE(desc->blend_m) || !IS_FINITE(desc->capture_offset_m))
        return report(world->renderer, function, "the probe holds a NaN, an infinity or a place beyond 6e10 m");

    float3 size_m = float3_from(desc->size_m);
    bool is_box = !glms_vec3_eq(size_m, 0);
    if (is_box && glms_vec3_min(size_m) <= 0)
        return report(world->renderer, function, "each side of `size_m` must be above 0");
    if (is_box && desc->radius_m != 0)
        return report(world->renderer, function, "give `size_m` for a box or `radius_m` for a sphere, but not both");
    if (desc->radius_m < 0)
        return report(world->renderer, function, "`radius_m` is negative");

    float longest_m = glms_vec3_max(glms_vec3_maxv(size_m, glms_vec3_abs(float3_from(desc->capture_offset_m))));
    return MAX(longest_m, MAX(desc->radius_m, desc->blend_m)) <= largest_m ||
           report(world->renderer, function, "a length is over the limit of 1,000 km");
}

ql_probe ql_probe_create(ql_world *world, const ql_probe_desc *desc)
{
    desc = desc ? desc : &default_probe;
    if (!world || !check_probe(world, desc, __func__))
        return (ql_probe){0};

    ql_error error;
    uint32_t index = placed_probes_add(&world->probes.placed, desc, &error);
    if (index == NO_INDEX)
        keep_fault(world->renderer, &error);
    return (ql_probe){pool_id(&world->probes.placed.shapes, index)};
}

void ql_probe_update(ql_world *world, ql_probe probe, const ql_probe_desc *desc)
{
    desc = desc ? desc : &default_probe;
    uint32_t index = FIND_PROBE(world, probe);
    if (index != NO_INDEX && check_probe(world, desc, __func__))
        placed_probes_set(&world->probes.placed, index, desc);
}

void ql_probe_destroy(ql_world *world, ql_probe probe)
{
    uint32_t index = probe.id ? FIND_PROBE(world, probe) : NO_INDEX;
    if (index != NO_INDEX)
        placed_probes_remove(&world->probes.placed, index);
}

void ql_probe_recapture(ql_world *world, ql_probe probe)
{
    uint32_t index = FIND_PROBE(world, probe);
    if (index != NO_INDEX)
        placed_probe_at(&world->probes.placed, index)->recaptures++;
}
