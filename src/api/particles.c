// qianli/particles.h
#include "api/checks.h"

#define FIND_EMITTER(world, id) ((world) ? FIND((world)->renderer, &(world)->emitters.items, id, "emitter") : NO_INDEX)

static const ql_emitter_desc default_emitter;

static bool check_emitter(ql_world *world, const ql_emitter_desc *desc, const char *function, emitter_assets *found)
{
    ql_renderer *renderer = world->renderer;
    const library *assets = &renderer->assets;
    const char *fault = emitter_desc_fault(desc);
    return (!fault || report(renderer, function, fault)) && check_transform(renderer, &desc->transform, function) &&
           check_parent(world, desc->parent, function) &&
           find_optional(renderer, &assets->textures, desc->texture.id, function, "texture", &found->texture) &&
           find_optional(renderer, &assets->textures, desc->flipbook.motion_texture.id, function, "motion texture",
                         &found->motion_texture) &&
           find_optional(renderer, &assets->meshes, desc->mesh.id, function, "mesh", &found->mesh) &&
           find_optional(renderer, &assets->materials, desc->material.id, function, "material", &found->material);
}

ql_emitter ql_emitter_create(ql_world *world, const ql_emitter_desc *desc)
{
    emitter_assets assets;
    desc = desc ? desc : &default_emitter;
    if (!world || !check_emitter(world, desc, __func__, &assets))
        return (ql_emitter){0};

    ql_error error;
    uint32_t index = emitters_add(&world->emitters, &world->contents, desc, &assets, &error);
    if (index == NO_INDEX)
        keep_fault_within(world->renderer, &error, __func__);
    return (ql_emitter){pool_id(&world->emitters.items, index)};
}

void ql_emitter_update(ql_world *world, ql_emitter emitter, const ql_emitter_desc *desc)
{
    emitter_assets assets;
    ql_error error;
    desc = desc ? desc : &default_emitter;
    uint32_t index = FIND_EMITTER(world, emitter);
    if (index != NO_INDEX && check_emitter(world, desc, __func__, &assets) &&
        !emitters_change(&world->emitters, &world->contents, index, desc, &assets, &error))
        keep_fault_within(world->renderer, &error, __func__);
}

void ql_emitter_set_transform(ql_world *world, ql_emitter emitter, const ql_transform *transform)
{
    uint32_t index = FIND_EMITTER(world, emitter);
    if (index != NO_INDEX && check_transform(world->renderer, transform, __func__)) {
        emitter_at(&world->emitters, index)->desc.transform = *transform;
        emitter_at(&world->emitters, index)->held.parent_from_own = affine_from_transform(transform);
    }
}

void ql_emitter_set_flow(ql_world *world, ql_emitter emitter, float share)
{
    uint32_t index = FIND_EMITTER(world, emitter);
    if (index != NO_INDEX && REQUIRE(world->renderer, share >= 0 && share <= 1, "the share must be from 0 to 1"))
        emitter_at(&world->emitters, index)->flow = share;
}

void ql_emitter_stop(ql_world *world, ql_emitter emitter)
{
    uint32_t index = FIND_EMITTER(world, emitter);
    if (index != NO_INDEX) {
        particle_emitter *own = emitter_at(&world->emitters, index);
        own->stopped_s = MIN(own->stopped_s, emitter_age_s(own, &world->contents));
    }
}

void ql_emitter_destroy(ql_world *world, ql_emitter emitter)
{
    uint32_t index = emitter.id ? FIND_EMITTER(world, emitter) : NO_INDEX;
    if (index != NO_INDEX)
        emitters_remove(&world->emitters, &world->contents, index);
}

bool ql_emitter_exists(ql_world *world, ql_emitter emitter)
{
    return world && pool_find(&world->emitters.items, emitter.id) != NO_INDEX;
}
