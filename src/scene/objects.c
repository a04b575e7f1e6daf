// An object's life, and dressing it in what its model holds.
#include "scene/scene.h"

const library_model *object_model(const scene *world, const scene_object *object)
{
    return object->model == NO_INDEX ? NULL : library_model_at(world->assets, object->model);
}

ql_bounds scene_object_box(const scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    if (object->model != NO_INDEX)
        return object_model(world, object)->asset.info.bounds;
    if (object->is_land) {
        affine own_from_world = affine_identity();
        affine placement = object_placement(world, index);
        const ql_bounds *box = &land_of(world, index)->root.box;
        affine_invert(&placement, &own_from_world);
        return (ql_bounds){affine_apply(&own_from_world, box->min), affine_apply(&own_from_world, box->max)};
    }
    if (object->first_instance == NO_INDEX)
        return bounds_empty();

    affine unmoved = affine_identity();
    return instance_box(world, instance_at(world, object->first_instance), &unmoved);
}

void object_visit_instances(scene *world, uint32_t index, instance_visitor visit, void *context)
{
    for (uint32_t at = object_at(world, index)->first_instance; at != NO_INDEX; at = *next_instance(world, at))
        visit(world, at, context);
    if (object_at(world, index)->is_land)
        land_visit_instances(world, land_of(world, index), visit, context);
}

void scene_visit_instances(scene *world, uint32_t index, instance_visitor visit, void *context)
{
    for (uint32_t member = index; member != NO_INDEX; member = object_next_within(world, index, member))
        object_visit_instances(world, member, visit, context);
}

// Puts a new instance at the head of the object's chain.
static bool add_part(scene *world, scene_object *object, const instance_source *source, ql_error *error)
{
    uint32_t instance = instance_add(world, source, error);
    if (instance == NO_INDEX)
        return false;

    *next_instance(world, instance) = object->first_instance;
    object->first_instance = instance;
    return true;
}

static bool add_model(scene *world, uint32_t index, ql_error *error)
{
    scene_object *object = object_at(world, index);
    const library_model *model = object_model(world, object);
    const asset_model *asset = &model->asset;
    affine placement = object_placement(world, index);
    for (uint32_t i = asset->info.instance_count; i-- > 0;) {
        const model_part *part = &asset->parts[i];
        instance_source source = {model->meshes.items[part->mesh], object_style(world, object, i), index + 1,
                                  part->node + 1, affine_multiply(&placement, &part->model_from_mesh)};
        if (!add_part(world, object, &source, error))
            return false;
    }

    for (uint32_t i = asset->info.light_count; i-- > 0;) {
        ql_light_desc desc = asset->info.lights[i].light;
        desc.position = affine_apply(&placement, desc.position);
        uint32_t light = scene_add_light(world, &desc, error);
        if (light == NO_INDEX)
            return false;
        scene_light_at(world, light)->is_in_model = true;
        scene_light_at(world, light)->next = object->first_light;
        object->first_light = light;
    }

    uint32_t zone_count = asset->info.cell_count + asset->info.portal_count;
    if (!zones_add_chain(&world->zones, asset->zones, zone_count, &placement, &object->first_zone, error))
        return false;
    object_place_fittings(world, index, QL_NO_NODE);
    return rig_dress(world, index) || fail_memory(error);
}

static void strip(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    rig_strip(world, index);
    scene_begin_change(world);
    for (uint32_t at = object->first_instance; at != NO_INDEX; at = *next_instance(world, at))
        instance_remove(world, at);
    for (uint32_t at = object->first_light; at != NO_INDEX; at = scene_light_at(world, at)->next)
        scene_remove_light(world, at);
    zones_remove_chain(&world->zones, object->first_zone);
    object->first_instance = object->first_light = object->first_zone = NO_INDEX;
}

void scene_strip_object(scene *world, uint32_t index)
{
    scene_apply_moves(world);
    strip(world, index);
}

bool scene_dress_object(scene *world, uint32_t index, ql_error *error)
{
    scene_begin_change(world);
    if (add_model(world, index, error))
        return true;

    strip(world, index);
    return false;
}

static bool add_mesh(scene *world, uint32_t index, uint32_t mesh, ql_error *error)
{
    scene_begin_change(world);
    scene_object *object = object_at(world, index);
    instance_source source = {mesh, object_style(world, object, 0), index + 1, 1, object_placement(world, index)};
    return add_part(world, object, &source, error);
}

static bool set_up(scene *world, uint32_t index, const object_source *source, ql_error *error)
{
    scene_object *object = object_at(world, index);
    if (source->parent_number &&
        !scene_set_parent(world, index, source->parent_number - 1, QL_NO_NODE, &source->transform))
        return fail_memory(error);
    if (source->layers && !scene_set_layers(world, index, source->layers))
        return fail_memory(error);

    if (object->model != NO_INDEX && object_model(world, object)->is_streamed) {
        object->is_dormant = true;
        scene_note_streamed(world, index);
        return true;
    }
    if (object->model != NO_INDEX)
        return scene_dress_object(world, index, error);
    return source->mesh == NO_INDEX || add_mesh(world, index, source->mesh, error);
}

uint32_t scene_add_object(scene *world, const object_source *source, ql_error *error)
{
    uint32_t index = pool_add(&world->objects);
    if (index == NO_INDEX) {
        fail_memory(error);
        return NO_INDEX;
    }

    *object_at(world, index) = (scene_object){.transform = source->transform,
                                              .model = source->model,
                                              .first_instance = NO_INDEX,
                                              .family = NO_INDEX,
                                              .rig = NO_INDEX,
                                              .first_light = NO_INDEX,
                                              .first_zone = NO_INDEX,
                                              .material = source->material,
                                              .look = NO_INDEX,
                                              .layers = DEFAULT_LAYERS,
                                              .user = source->user,
                                              .shadows = source->shadows,
                                              .is_hidden = source->is_hidden,
                                              .is_unseen = source->is_hidden};
    if (source->model != NO_INDEX)
        pool_retain(&world->assets->models, source->model);
    if (source->material != NO_INDEX)
        pool_retain(&world->assets->materials, source->material);
    if (set_up(world, index, source, error))
        return index;

    scene_remove_object(world, index);
    return NO_INDEX;
}

static void remove_childless(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    lands_forget_object(world, index);
    strip(world, index);
    rig_remove(world, index);
    scene_clear_outline(world, index);
    if (object->family != NO_INDEX) {
        family_link(world, index, NO_INDEX);
        pool_release(&world->families, object->family);
    }
    if (object->look != NO_INDEX)
        pool_release(&world->looks, object->look);
    if (object->material != NO_INDEX)
        library_release_material(world->assets, object->material);
    if (object->model != NO_INDEX && object_model(world, object)->is_streamed)
        scene_note_streamed(world, index);
    if (object->model != NO_INDEX)
        library_release_model(world->assets, object->model);
    pool_release(&world->objects, index);
}

void scene_remove_object(scene *world, uint32_t index)
{
    scene_apply_moves(world);
    for (uint32_t at = index; at != NO_INDEX;) {
        while (object_first_child(world, at) != NO_INDEX)
            at = object_first_child(world, at);

        uint32_t parent = at == index ? NO_INDEX : object_parent(world, at);
        remove_childless(world, at);
        at = parent;
    }
}
