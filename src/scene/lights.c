// Lights. Point and spot lights, the lamps, are rows on the GPU; suns are few, and are listed for each frame.
#include "scene/scene.h"
#include "shading/lighting.h"
#include "shading/view.h"

static ql_light_desc with_defaults(ql_light_desc desc)
{
    float3 direction = float3_from(desc.direction);
    float longest = glms_vec3_max(glms_vec3_abs(direction));
    direction = longest > 0 ? glms_vec3_normalize(glms_vec3_divs(direction, longest)) : (float3){{0, -1, 0}};
    desc.direction = (ql_vec3){direction.x, direction.y, direction.z};

    if (desc.color.r == 0 && desc.color.g == 0 && desc.color.b == 0)
        desc.color = (ql_rgb){1, 1, 1};
    desc.intensity = or_default(desc.intensity, desc.kind == QL_LIGHT_SUN ? 100000 : 100);
    desc.outer_cone_degrees = or_default(desc.outer_cone_degrees, 45);
    desc.range_m = MAX(desc.range_m, 0);
    return desc;
}

float3 light_strength(const ql_light_desc *desc)
{
    return glms_vec3_scale((float3){{desc->color.r, desc->color.g, desc->color.b}}, desc->intensity);
}

static gpu_lamp lamp_row(const ql_light_desc *desc)
{
    gpu_lamp row = {.range_m = desc->range_m,
                    .candela = light_strength(desc),
                    .cone_offset = 1,
                    .direction = float3_from(desc->direction),
                    .cone_cosine = -1};
    split_position(desc->position, &row.cell, &row.offset);
    if (desc->kind == QL_LIGHT_SPOT) {
        row.cone_cosine = cosf(glm_rad(MIN(desc->outer_cone_degrees, 180)));
        row.cone_scale = 1 / MAX(cosf(glm_rad(desc->inner_cone_degrees)) - row.cone_cosine, 1e-5f);
        row.cone_offset = -row.cone_cosine * row.cone_scale;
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
    ql_light_desc *desc = &scene_light_at(world, index)->desc;
    *desc = with_defaults(*given);
    if (desc->kind == QL_LIGHT_SUN) {
        world->suns.items[world->suns.count++] = index;
        return;
    }

    world->lamp_count++;
    world->unranged_lamp_count += desc->range_m == 0;
    *(gpu_lamp *)table_edit(&world->lamp_table, index) = lamp_row(desc);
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
    world->unranged_lamp_count -= desc->range_m == 0;
    *(gpu_lamp *)table_edit(&world->lamp_table, index) = (gpu_lamp){0};
}

uint32_t scene_add_light(scene *world, const ql_light_desc *desc, ql_error *error)
{
    if (world->lamp_count + world->suns.count >= MOST_LIGHTS) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d lights", MOST_LIGHTS);
        return NO_INDEX;
    }

    uint32_t index =
        has_room_for(world, desc, error) ? pool_add_with_row(&world->lights, &world->lamp_table, error) : NO_INDEX;
    if (index != NO_INDEX)
        switch_on(world, index, desc);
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
