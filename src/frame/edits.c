// Edits of the library.
#include "frame/edits.h"

#include <string.h>

typedef void (*instance_step)(scene *world, uint32_t instance);

static void for_users(ql_renderer *renderer, bool of_mesh, uint32_t used, instance_step step)
{
    for (uint32_t i = 0; i < renderer->worlds.count; i++) {
        scene *world = &renderer->worlds.items[i]->contents;
        const user_lists *lists = of_mesh ? &world->mesh_users : &world->material_users;
        for (uint32_t at = users_first(lists, used); at != NO_INDEX; at = users_next(lists, at))
            step(world, at);
    }
}

// What is edited once will likely be edited again, so its shadow leaves the cache, as a mover's does.
static void withdraw_restless(scene *world, uint32_t instance)
{
    instance_stir(world, instance);
    ((gpu_instance *)table_edit(&world->instance_table, instance))->placement.flags |= INSTANCE_RESHAPED;
    instance_withdraw(world, instance);
}

bool edit_mesh(ql_renderer *renderer, uint32_t index, const asset_mesh *mesh, ql_error *error)
{
    made_mesh made;
    if (!library_make_mesh(&renderer->assets, mesh, NULL, &made, error))
        return false;

    for_users(renderer, true, index, withdraw_restless);
    library_set_mesh(&renderer->assets, index, &made);
    for_users(renderer, true, index, instance_restore);
    return true;
}

void edit_material(ql_renderer *renderer, uint32_t index, const asset_material *material)
{
    bool reaches_instances = material_reshapes(&renderer->assets, index, material) ||
                             (material_shading(&renderer->assets, index)->instance_flags & PROGRAM_MASKED);
    if (reaches_instances)
        for_users(renderer, false, index, instance_withdraw);
    library_set_material(&renderer->assets, index, material);
    if (reaches_instances)
        for_users(renderer, false, index, instance_restore);
}

// Instances are visited only if their shadows are cached.
static void follow_inputs(ql_renderer *renderer, uint32_t index)
{
    uint32_t flags = material_shading(&renderer->assets, index)->instance_flags;
    for (uint32_t i = 0; flags & PROGRAM_DEFORMED && i < renderer->worlds.count; i++)
        renderer->worlds.items[i]->contents.revision++;
    if ((flags & (INSTANCE_USER_RASTER | PROGRAM_DEFORMED)) == INSTANCE_USER_RASTER)
        for_users(renderer, false, index, instance_note_inputs);
}

bool edit_shading(ql_renderer *renderer, uint32_t index, const gpu_shader_inputs *inputs, bool has_new_text)
{
    library *assets = &renderer->assets;
    if (inputs && !table_extend(&assets->shading_table, index + 1))
        return false;

    gpu_shader_inputs wanted = inputs ? *inputs : (gpu_shader_inputs){0};
    if (inputs)
        shading_derive(assets, &wanted);

    const gpu_shader_inputs *old = material_shading(assets, index);
    if (has_new_text || wanted.shader != old->shader || wanted.instance_flags != old->instance_flags ||
        wanted.padding != old->padding) {
        for_users(renderer, false, index, instance_withdraw);
        library_set_shading(assets, index, inputs ? &wanted : NULL);
        for_users(renderer, false, index, instance_restore);
    } else if (memcmp((const char *)&wanted, (const char *)old, sizeof wanted) != 0) {
        library_set_shading(assets, index, &wanted);
        follow_inputs(renderer, index);
    }
    return true;
}

// A material's shader may read the texture, among its own or among the material's.
static void follow_in_shader(ql_renderer *renderer, uint32_t material, uint32_t index)
{
    library *assets = &renderer->assets;
    const library_texture *texture = pool_at(&assets->textures, index);
    const library_material *user = pool_at(&assets->materials, material);
    gpu_shader_inputs inputs = *material_shading(assets, material);
    bool is_read = false;
    for (texture_slot slot = 0; slot < SLOT_COUNT; slot++)
        is_read |= user->source.textures[slot].present && user->source.textures[slot].texture == index;
    for (uint2 *map = inputs.maps; map < inputs.maps + SHADER_TEXTURES; map++) {
        is_read |= map->x == index;
        map->y = map->x == index ? sampler_for(assets->device, &texture->sampler) : map->y;
    }
    if (is_read) {
        library_set_shading(assets, material, &inputs);
        follow_inputs(renderer, material);
    }
}

void follow_texture(ql_renderer *renderer, uint32_t index, bool resampled)
{
    library *assets = &renderer->assets;
    const library_texture *texture = pool_at(&assets->textures, index);
    uint32_t count = resampled || texture->has_cut ? assets->materials.slots.count : assets->shading_table.count;
    for (uint32_t at = 0; at < count; at++) {
        if (!pool_is_live(&assets->materials, at))
            continue;

        if (material_shading(assets, at)->instance_flags != 0)
            follow_in_shader(renderer, at, index);

        const library_material *user = pool_at(&assets->materials, at);
        const texture_use *color = &user->source.textures[SLOT_BASE_COLOR];
        if (user->instance_flags & PROGRAM_MASKED && color->present && color->texture == index)
            for_users(renderer, false, at, instance_stir);

        for (texture_slot slot = 0; resampled && slot < SLOT_COUNT; slot++) {
            if (user->source.textures[slot].present && user->source.textures[slot].texture == index) {
                asset_material changed = user->source;
                changed.textures[slot].sampler = texture->sampler;
                library_set_material(assets, at, &changed);
            }
        }
    }
}

void swap_mesh(ql_renderer *renderer, uint32_t index, const made_mesh *made)
{
    for_users(renderer, true, index, instance_withdraw);
    library_set_mesh(&renderer->assets, index, made);
    for_users(renderer, true, index, instance_restore);
}

// Once the log of casters has overflowed, every cached shadow is drawn again, so the rest need no visit.
static void note_cutouts(scene *world, uint32_t material)
{
    uint32_t at = users_first(&world->material_users, material);
    world->revision += at != NO_INDEX;
    for (uint64_t start = world->casters.change_count;
         at != NO_INDEX && world->casters.change_count - start <= LOGGED_CHANGES;
         at = users_next(&world->material_users, at))
        casters_note(world, instance_at(world, at));
}

void swap_texture(ql_renderer *renderer, const library_model *model, uint32_t texture, gpu_bitmap *bitmap)
{
    uint32_t index = model->textures.items[texture];
    library_set_bitmap(&renderer->assets, index, bitmap);
    for (uint32_t i = 0; i < model->materials.count; i++) {
        const library_material *user = pool_at(&renderer->assets.materials, model->materials.items[i]);
        const texture_use *color = &user->source.textures[SLOT_BASE_COLOR];
        bool is_cut = user->instance_flags & PROGRAM_MASKED && color->present && color->texture == index;
        for (uint32_t w = 0; is_cut && w < renderer->worlds.count; w++)
            note_cutouts(&renderer->worlds.items[w]->contents, model->materials.items[i]);
    }
}
