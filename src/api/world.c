// qianli/world.h
#include "api/checks.h"

#include <qianli/world.h>

ql_world *ql_world_create(ql_renderer *renderer, const ql_world_desc *desc)
{
    if (!renderer)
        return NULL;

    ql_world *world = calloc(1, sizeof *world);
    if (!world || !ARRAY_PUSH(renderer->worlds, world)) {
        free(world);
        keep_fault(renderer, &(ql_error){QL_ERROR_MEMORY, "ql_world_create: out of memory"});
        return NULL;
    }

    world->renderer = renderer;
    scene_init(&world->contents, &renderer->assets);
    settings_reset(all_settings(), &world->settings, sizeof world->settings);
    ql_world_set_time(world, desc ? desc->time_s : 0);
    return world;
}

void ql_world_destroy(ql_world *world)
{
    if (!world)
        return;

    ql_renderer *renderer = world->renderer;
    for (uint32_t i = renderer->worlds.count; i-- > 0;)
        if (renderer->worlds.items[i] == world)
            ARRAY_SWAP_REMOVE(renderer->worlds, i);

    while (world->views.count > 0)
        ql_view_destroy(world->views.items[world->views.count - 1]);
    ARRAY_FREE(world->views);
    sky_free(&world->sky, renderer->device);
    lut_shelf_free(&world->luts, renderer->device);
    lines_free(&world->lines);
    scene_free(&world->contents);
    free(world);
}

void ql_world_advance(ql_world *world, double seconds)
{
    if (world && REQUIRE(world->renderer, isfinite(seconds), "the step is NaN or infinite"))
        world->contents.time_s += seconds;
}

void ql_world_set_time(ql_world *world, double time_s)
{
    if (world && REQUIRE(world->renderer, isfinite(time_s), "the time is NaN or infinite"))
        world->contents.time_s = time_s;
}

ql_bounds ql_world_bounds(ql_world *world)
{
    if (!world)
        return bounds_empty();

    scene_tighten_bounds(&world->contents);
    return world->contents.bounds;
}

static bool check_transform(ql_world *world, const ql_transform *transform, const char *function)
{
    if (!transform)
        return report(world->renderer, function, "`transform` is NULL");
    return (is_in_world(transform->position) && IS_FINITE(transform->rotation) && IS_FINITE(transform->scale)) ||
           report(world->renderer, function, "the transform holds a NaN, an infinity or a place beyond 6e10 m");
}

ql_object ql_object_create(ql_world *world, const ql_object_desc *desc)
{
    if (!world || !REQUIRE(world->renderer, desc, "`desc` is NULL") ||
        !check_transform(world, &desc->transform, __func__) ||
        !REQUIRE(world->renderer, !desc->model.id != !desc->mesh.id,
                 "give either a model or a mesh; a failed load gives neither"))
        return (ql_object){0};

    ql_renderer *renderer = world->renderer;
    library *assets = &renderer->assets;
    ql_error error = {0};
    object_source source = {NO_INDEX, NO_INDEX, NO_INDEX, desc->transform, {!desc->no_shadow, !desc->ignores_shadows}};
    if (desc->model.id) {
        source.model = FIND(renderer, &assets->models, desc->model, "model");
    } else {
        source.mesh = FIND(renderer, &assets->meshes, desc->mesh, "mesh");
        source.material = desc->material.id ? FIND(renderer, &assets->materials, desc->material, "material")
                                            : library_plain_material(assets, &error);
    }

    bool is_found = source.model != NO_INDEX || (source.mesh != NO_INDEX && source.material != NO_INDEX);
    uint32_t index = is_found ? scene_add_object(&world->contents, &source, &error) : NO_INDEX;
    if (error.status != QL_OK)
        keep_fault(renderer, &error);
    return (ql_object){pool_id(&world->contents.objects, index)};
}

#define FIND_OBJECT(world, object) \
    ((world) ? FIND((world)->renderer, &(world)->contents.objects, object, "object") : NO_INDEX)

void ql_object_destroy(ql_world *world, ql_object object)
{
    uint32_t index = object.id ? FIND_OBJECT(world, object) : NO_INDEX;
    if (index != NO_INDEX)
        scene_remove_object(&world->contents, index);
}

ql_transform ql_object_transform(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_transform){0} : scene_object_transform(&world->contents, index);
}

void ql_object_set_transform(ql_world *world, ql_object object, const ql_transform *transform)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX && check_transform(world, transform, __func__))
        scene_move_object(&world->contents, index, true)->transform = *transform;
}

void ql_object_set_position(ql_world *world, ql_object object, ql_point position)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX && REQUIRE(world->renderer, is_in_world(position),
                                     "the position holds a NaN, an infinity or a place beyond 6e10 m"))
        scene_move_object(&world->contents, index, false)->transform.position = position;
}

void ql_object_set_shadows(ql_world *world, ql_object object, bool casts, bool receives)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX)
        scene_set_shadows(&world->contents, index, (shadow_use){casts, receives});
}

uint32_t ql_object_number(ql_world *world, ql_object object)
{
    return FIND_OBJECT(world, object) + 1;
}
