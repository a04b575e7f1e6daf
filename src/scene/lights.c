// Lights. Point and spot lights, the lamps, are rows on the GPU; suns are few, and are listed for each frame.
#include "scene/scene.h"
#include "shading/lighting.h"
#include "shading/view.h"

// A black body's colour, with a luminance of 1. The fit to its chromaticity is Krystek 1985, "An algorithm to calculate
// correlated colour temperature", which is made for up to 15,000 K. From there the locus runs nearly straight, and
// evenly in reciprocal temperature, to Robertson 1968's point for 50,000 K.
static float3 black_body(float wanted_k)
{
    float kelvins = MIN(wanted_k, 15000);
    float u = (0.860117757f + 1.54118254e-4f * kelvins + 1.28641212e-7f * kelvins * kelvins) /
              (1 + 8.42420235e-4f * kelvins + 7.08145163e-7f * kelvins * kelvins);
    float v = (0.317398726f + 4.22806245e-5f * kelvins + 4.20481691e-8f * kelvins * kelvins) /
              (1 - 2.89741816e-5f * kelvins + 1.61456053e-7f * kelvins * kelvins);
    float beyond = (1 / kelvins - 1 / wanted_k) / (1 / 15000.0f - 1 / 50000.0f);
    u = glm_lerp(u, 0.18133f, beyond);
    v = glm_lerp(v, 0.26846f, beyond);

    float x = 1.5f * u / v; // CIE X and Z, for a Y of 1.
    float z = (4 - u - 10 * v) / (2 * v);
    float3 color = {{3.2406f * x - 1.5372f - 0.4986f * z, -0.9689f * x + 1.8758f + 0.0415f * z,
                     0.0557f * x - 0.2040f + 1.0570f * z}};
    color = glms_vec3_maxv(color, GLMS_VEC3_ZERO);
    return glms_vec3_divs(color, luminance(color));
}

static ql_rgb tinted(ql_rgb color, float kelvins)
{
    float3 given = {{color.r, color.g, color.b}};
    float3 tint = glms_vec3_mul(given, black_body(kelvins));
    tint = glms_vec3_scale(tint, luminance(given) / MAX(luminance(tint), 1e-30f));
    return (ql_rgb){tint.r, tint.g, tint.b};
}

static ql_light_desc with_defaults(ql_light_desc desc)
{
    float3 direction = float3_from(desc.direction);
    float longest = glms_vec3_max(glms_vec3_abs(direction));
    direction = longest > 0 ? glms_vec3_normalize(glms_vec3_divs(direction, longest)) : (float3){{0, -1, 0}};
    desc.direction = (ql_vec3){direction.x, direction.y, direction.z};

    if (desc.color.r == 0 && desc.color.g == 0 && desc.color.b == 0)
        desc.color = (ql_rgb){1, 1, 1};
    if (desc.temperature_k > 0)
        desc.color = tinted(desc.color, desc.temperature_k);
    desc.source_radius_degrees = or_default(desc.source_radius_degrees, glm_deg(SUN_RADIUS_RADIANS));
    desc.intensity = or_default(desc.intensity, desc.kind == QL_LIGHT_SUN ? 100000 : 100);
    desc.outer_cone_degrees = or_default(desc.outer_cone_degrees, 45);
    desc.range_m = MAX(desc.range_m, 0);
    return desc;
}

float3 light_strength(const ql_light_desc *desc)
{
    return glms_vec3_scale((float3){{desc->color.r, desc->color.g, desc->color.b}}, desc->intensity);
}

static float radius_within(const ql_light_desc *desc, float reach_m)
{
    return or_default(desc->source_radius_m, fminf(0.03f, 0.01f * fminf(reach_m, or_default(desc->range_m, INFINITY))));
}

float lamp_radius_m(const scene *world, const ql_light_desc *desc)
{
    bool is_empty = bounds_is_empty(&world->bounds);
    return radius_within(desc, is_empty ? INFINITY : exp2f(ceilf(log2f(2 * bounds_radius(&world->bounds)))));
}

static gpu_lamp lamp_row(const ql_light_desc *desc)
{
    gpu_lamp row = {.range_m = desc->range_m,
                    .candela = light_strength(desc),
                    .radius_m = radius_within(desc, INFINITY) * (desc->source_radius_m == 0 ? -1.0f : 1),
                    .direction = float3_from(desc->direction),
                    .cone_cosine = -1,
                    .casts_shadow = !desc->no_shadow};
    split_position(desc->position, &row.cell, &row.offset);
    if (desc->kind == QL_LIGHT_SPOT) {
        row.cone_cosine = cosf(glm_rad(MIN(desc->outer_cone_degrees, 180)));
        row.cone_scale = 1 / MAX(cosf(glm_rad(desc->inner_cone_degrees)) - row.cone_cosine, 1e-5f);
    }
    return row;
}

static bool has_room_for(scene *world, const ql_light_desc *desc, ql_error *error)
{
    if (desc->kind != QL_LIGHT_SUN)
        return true;
    if (world->suns.count == MOST_SUNS)
        return fail(error, QL_ERROR_LIMIT, "a world holds at most %d directional lights", MOST_SUNS);
    return ARRAY_RESERVE(world->suns, MOST_SUNS) || fail_memory(error);
}

static void switch_on(scene *world, uint32_t index, const ql_light_desc *given)
{
    scene_light *light = scene_light_at(world, index);
    ql_light_desc *desc = &light->desc;
    light->given = *given;
    *desc = with_defaults(*given);
    desc->intensity = light->is_hidden ? 0 : desc->intensity;
    if (desc->kind == QL_LIGHT_SUN) {
        world->suns.items[world->suns.count++] = index;
        return;
    }

    world->lamp_count++;
    world->casting_lamp_count += !desc->no_shadow;
    world->unranged_lamp_count += desc->range_m == 0;
    *(gpu_lamp *)table_edit(&world->lamp_table, index) = lamp_row(desc);
    lamp_order_note(&world->sorted_lamps, index, desc->position, desc->range_m);
}

static void switch_off(scene *world, uint32_t index)
{
    const ql_light_desc *desc = &scene_light_at(world, index)->desc;
    if (desc->kind == QL_LIGHT_SUN) {
        for (uint32_t i = world->suns.count; i-- > 0;)
            if (world->suns.items[i] == index)
                ARRAY_SWAP_REMOVE(world->suns, i);
        return;
    }

    world->lamp_count--;
    world->casting_lamp_count -= !desc->no_shadow;
    world->unranged_lamp_count -= desc->range_m == 0;
    *(gpu_lamp *)table_edit(&world->lamp_table, index) = (gpu_lamp){0};
}

uint32_t scene_add_light(scene *world, const ql_light_desc *desc, ql_error *error)
{
    if (world->lamp_count + world->suns.count >= MOST_LIGHTS) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d lights", MOST_LIGHTS);
        return NO_INDEX;
    }

    uint32_t most_rows = world->lights.slots.count + (world->lights.free_slots.count == 0);
    bool has_room =
        has_room_for(world, desc, error) &&
        ((table_extend(&world->lamp_table, most_rows) && lamp_order_reserve(&world->sorted_lamps, most_rows)) ||
         fail_memory(error));
    uint32_t index = has_room ? pool_add_with_row(&world->lights, &world->lamp_table, error) : NO_INDEX;
    if (index == NO_INDEX)
        return NO_INDEX;

    switch_on(world, index, desc);
    scene_light_at(world, index)->first_frame = world->frame_count + 1;
    world->newest_lights[world->lights_added++ % NEWEST_LIGHTS] = index;
    return index;
}

bool scene_set_light(scene *world, uint32_t index, const ql_light_desc *desc, ql_error *error)
{
    if (scene_light_at(world, index)->desc.kind != QL_LIGHT_SUN && !has_room_for(world, desc, error))
        return false;

    switch_off(world, index);
    switch_on(world, index, desc);
    return true;
}

void scene_remove_light(scene *world, uint32_t index)
{
    switch_off(world, index);
    pool_release(&world->lights, index);
}
