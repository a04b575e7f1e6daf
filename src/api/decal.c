// qianli/decal.h
#include "api/checks.h"

#define FIND_DECAL(world, decal) \
    ((world) ? FIND((world)->renderer, &(world)->contents.decals.items, decal, "decal") : NO_INDEX)

static bool is_length(float length_m)
{
    return length_m == 0 || (length_m >= 1e-3f && length_m <= 1e5f);
}

static const char *fault_of_decal(const ql_decal_desc *desc)
{
    if (!desc)
        return "`desc` is NULL";

    const float numbers[] = {desc->turn_degrees, desc->opacity, desc->start_s, desc->life_s, desc->fade_s};
    if (!is_in_world(desc->position) || !IS_FINITE(desc->direction) || !IS_FINITE(desc->picture) || !IS_FINITE(numbers))
        return "the decal holds a NaN, an infinity or a place beyond 6e10 m";
    if (!is_length(desc->size_m.x) || !is_length(desc->size_m.y) || !is_length(desc->depth_m))
        return "`size_m` and `depth_m` must be from 1 mm to 100 km";
    if (!(desc->angle_degrees >= 0 && desc->angle_degrees <= 180))
        return "`angle_degrees` must be from 0 to 180";
    if (desc->opacity > 1 || desc->life_s < 0)
        return "`opacity` is over 1, or `life_s` is negative";
    return desc->only_parent && !desc->parent.id ? "`only_parent` needs a parent" : NULL;
}

static affine box_of(const ql_decal_desc *desc)
{
    float3 back = glms_vec3_normalize(glms_vec3_negate(float3_from(desc->direction)));
    if (glms_vec3_eq(back, 0))
        back = GLMS_YUP;
    float3 top = hypotf(back.x, back.z) > 1e-3f ? GLMS_YUP : (float3){{0, 0, -1}};
    float3 right = glms_vec3_rotate(glms_vec3_normalize(glms_vec3_cross(top, back)), glm_rad(desc->turn_degrees), back);

    float width_m = or_default(desc->size_m.x, 1);
    float height_m = or_default(desc->size_m.y, 1);
    return (affine){
        {.col = {glms_vec3_scale(right, width_m / 2), glms_vec3_scale(glms_vec3_cross(back, right), height_m / 2),
                 glms_vec3_scale(back, or_default(desc->depth_m, MIN(width_m, height_m) / 2) / 2)}},
        desc->position};
}

static bool read_decal(ql_world *world, const ql_decal_desc *desc, const char *function, scene_decal *source)
{
    ql_renderer *renderer = world->renderer;
    const char *fault = fault_of_decal(desc);
    if (fault) {
        report(renderer, function, fault);
        return false;
    }

    *source = (scene_decal){
        *desc,
        {desc->parent, box_of(desc)},
        .material = find_or_report(renderer, &renderer->assets.materials, desc->material.id, function, "material")};
    return source->material != NO_INDEX && check_parent(world, desc->parent, function);
}

ql_decal ql_decal_create(ql_world *world, const ql_decal_desc *desc)
{
    scene_decal source;
    if (!world || !read_decal(world, desc, __func__, &source))
        return (ql_decal){0};

    ql_error error;
    uint32_t index = decal_add(&world->contents, &source, &error);
    if (index == NO_INDEX)
        keep_fault(world->renderer, &error);
    return (ql_decal){pool_id(&world->contents.decals.items, index)};
}

void ql_decal_update(ql_world *world, ql_decal decal, const ql_decal_desc *desc)
{
    scene_decal source;
    uint32_t index = FIND_DECAL(world, decal);
    if (index != NO_INDEX && read_decal(world, desc, __func__, &source))
        decal_set_source(&world->contents, index, &source);
}

void ql_decal_destroy(ql_world *world, ql_decal decal)
{
    uint32_t index = decal.id ? FIND_DECAL(world, decal) : NO_INDEX;
    if (index != NO_INDEX)
        decal_remove(&world->contents, index);
}

bool ql_decal_exists(ql_world *world, ql_decal decal)
{
    return world && pool_find(&world->contents.decals.items, decal.id) != NO_INDEX;
}
