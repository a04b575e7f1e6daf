// qianli/cloth.h
#include "api/checks.h"

static const char *fault_of(const ql_cloth_desc *desc)
{
    if (desc->pin_count > QL_MOST_CLOTH_PINS || (desc->pin_count > 0 && !desc->pins))
        return "`pins` is NULL, or has over 1,024";
    if (desc->capsule_count > QL_MOST_CAPSULES || (desc->capsule_count > 0 && !desc->capsules))
        return "`capsules` is NULL, or has over 32";

    bool is_finite = isfinite(desc->kg_per_m2 + desc->stiffness + desc->stretch + desc->drag);
    for (uint32_t i = 0; i < desc->capsule_count; i++)
        is_finite &= isfinite(desc->capsules[i].radius_m) && IS_FINITE(desc->capsules[i].from) &&
                     IS_FINITE(desc->capsules[i].to);
    return is_finite ? NULL : "a number is NaN or infinite";
}

// A model that is still loading has no meshes or nodes, and takes anything.
static bool check_object(ql_world *world, uint32_t object, const ql_cloth_desc *desc, ql_error *error)
{
    const scene *contents = &world->contents;
    for (uint32_t at = object_at(contents, object)->first_instance; at != NO_INDEX; at = *next_instance(contents, at)) {
        const library_mesh *mesh = pool_at(&contents->assets->meshes, instance_at(contents, at)->mesh);
        if (cloth_covers(contents, desc, at) && mesh->triangle_count > QL_MOST_CLOTH_TRIANGLES)
            return fail(error, QL_ERROR_ARGUMENT,
                        "a mesh has %u triangles, and cloth may have 32,768; `only` picks one part",
                        mesh->triangle_count);
    }

    const library_model *body = object_model(contents, object_at(contents, cloth_body(contents, object, desc)));
    for (uint32_t i = 0; i < 2 * desc->capsule_count; i++) {
        const char *name = i % 2 ? desc->capsules[i / 2].to_node : desc->capsules[i / 2].from_node;
        if (name && (!body || (body->asset.info.node_count > 0 && model_find_node(&body->asset, name) == QL_NO_NODE)))
            return fail(error, QL_ERROR_ARGUMENT, "the body has no node named \"%.200s\"", name);
    }
    return true;
}

void ql_object_set_cloth(ql_world *world, ql_object object, const ql_cloth_desc *desc)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index == NO_INDEX || (desc && !REQUIRE(world->renderer, !fault_of(desc), fault_of(desc))) ||
        (desc && desc->only.id &&
         FIND(world->renderer, &world->renderer->assets.materials, desc->only, "material") == NO_INDEX) ||
        (desc && desc->body.id && FIND_OBJECT(world, desc->body) == NO_INDEX))
        return;

    ql_error error = {0};
    if (desc && !check_object(world, index, desc, &error)) {
        keep_fault_within(world->renderer, &error, __func__);
        return;
    }
    (void)REQUIRE_MEMORY(world->renderer, cloths_set(&world->contents, object.id, desc));
}
