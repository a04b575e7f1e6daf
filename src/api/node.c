// qianli/node.h
#include "api/checks.h"

#include <qianli/node.h>

static const library_model *find_model(ql_renderer *renderer, ql_model model, const char *function)
{
    uint32_t index =
        renderer ? find_or_report(renderer, &renderer->assets.models, model.id, function, "model") : NO_INDEX;
    const library_model *found = index == NO_INDEX ? NULL : library_model_at(&renderer->assets, index);
    return found && (found->is_loaded || report(renderer, function, NOT_LOADED)) ? found : NULL;
}

const asset_model *find_placed(ql_world *world, ql_object object, uint32_t *index, const char *function)
{
    *index =
        world ? find_or_report(world->renderer, &world->contents.objects, object.id, function, "object") : NO_INDEX;
    const library_model *model =
        *index == NO_INDEX ? NULL : object_model(&world->contents, object_at(&world->contents, *index));
    if (*index != NO_INDEX && !model)
        report(world->renderer, function, "the object is not a model");
    return model ? &model->asset : NULL;
}

uint32_t find_with_node(ql_world *world, ql_object object, uint32_t node, const char *function)
{
    uint32_t index;
    const asset_model *model = find_placed(world, object, &index, function);
    if (model && !model_has_node(model, node))
        report(world->renderer, function,
               node == QL_NO_NODE ? "the node is QL_NO_NODE: its name was not found, or the model is still loading"
                                  : "the model's scene has no such node");
    return model && model_has_node(model, node) ? index : NO_INDEX;
}

uint32_t ql_model_find_node(ql_renderer *renderer, ql_model model, const char *name)
{
    const library_model *found = find_model(renderer, model, __func__);
    return found && REQUIRE(renderer, name, "`name` is NULL") ? model_find_node(&found->asset, name) : QL_NO_NODE;
}

uint32_t ql_object_find_node(ql_world *world, ql_object object, const char *name)
{
    uint32_t index;
    const asset_model *model = find_placed(world, object, &index, __func__);
    return model && REQUIRE(world->renderer, name, "`name` is NULL") ? model_find_node(model, name) : QL_NO_NODE;
}

ql_material ql_model_material(ql_renderer *renderer, ql_model model, uint32_t index)
{
    const library_model *found = find_model(renderer, model, __func__);
    if (!found || !REQUIRE(renderer, index < found->materials.count, "the model has no such material"))
        return (ql_material){0};
    return (ql_material){pool_id(&renderer->assets.materials, found->materials.items[index])};
}

ql_material ql_model_find_material(ql_renderer *renderer, ql_model model, const char *name)
{
    const library_model *found = find_model(renderer, model, __func__);
    if (!found || !REQUIRE(renderer, name, "`name` is NULL"))
        return (ql_material){0};

    for (uint32_t i = 0; i < found->materials.count; i++)
        if (strcmp(found->asset.info.materials[i].name, name) == 0)
            return ql_model_material(renderer, model, i);
    return (ql_material){0};
}

void ql_object_set_node_transform(ql_world *world, ql_object object, uint32_t node, const ql_transform *transform)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    if (index != NO_INDEX && (!transform || check_transform(world->renderer, transform, __func__)) &&
        !scene_move_node(&world->contents, index, node, transform))
        report_memory(world->renderer, __func__);
}

ql_transform ql_object_node_transform(ql_world *world, ql_object object, uint32_t node)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    if (index == NO_INDEX)
        return (ql_transform){0};

    scene_pose_object(&world->contents, index);
    return object_node_transform(&world->contents, index, node);
}

ql_transform ql_object_node_world_transform(ql_world *world, ql_object object, uint32_t node)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    if (index == NO_INDEX)
        return (ql_transform){0};

    pose_with_carriers(&world->contents, index);
    affine placement = object_node_placement(&world->contents, index, node);
    return affine_to_transform(&placement);
}

void ql_object_set_node_hidden(ql_world *world, ql_object object, uint32_t node, bool hidden)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    if (index != NO_INDEX && !scene_hide_node(&world->contents, index, node, hidden))
        report_memory(world->renderer, __func__);
}

bool ql_object_is_node_hidden(ql_world *world, ql_object object, uint32_t node)
{
    uint32_t index = find_with_node(world, object, node, __func__);
    return index != NO_INDEX && object_node_is_unseen(&world->contents, index, node);
}

void ql_object_set_variant(ql_world *world, ql_object object, const char *name)
{
    uint32_t index;
    const asset_model *model = find_placed(world, object, &index, __func__);
    if (!model)
        return;

    // A model that is still loading has no nodes, and takes any name.
    uint64_t key = name ? name_key(name) : 0;
    if (name && model->info.node_count > 0 && model_find_variant(model, key) == NO_INDEX) {
        ql_error error;
        fail(&error, QL_ERROR_ARGUMENT, "%s: the model has no variant named \"%.200s\"", __func__, name);
        keep_fault(world->renderer, &error);
    } else if (!scene_set_variant(&world->contents, index, key)) {
        report_memory(world->renderer, __func__);
    }
}

ql_light ql_object_light(ql_world *world, ql_object object, uint32_t index)
{
    uint32_t owner;
    if (!find_placed(world, object, &owner, __func__))
        return (ql_light){0};

    scene_keep_object(&world->contents, owner);
    uint32_t light = object_at(&world->contents, owner)->first_light;
    for (; index > 0 && light != NO_INDEX; index--)
        light = scene_light_at(&world->contents, light)->next;
    return (ql_light){REQUIRE(world->renderer, light != NO_INDEX, "the model has no such light")
                          ? pool_id(&world->contents.lights, light)
                          : 0};
}

ql_camera ql_object_camera(ql_world *world, ql_object object, uint32_t index)
{
    uint32_t owner;
    const asset_model *model = find_placed(world, object, &owner, __func__);
    if (!model || !REQUIRE(world->renderer, index < model->info.camera_count, "the model has no such camera"))
        return (ql_camera){0};

    // A streamed object that no camera needs has no pose.
    const object_rig *rig = object_rig_of(&world->contents, object_at(&world->contents, owner));
    if (rig && rig->motion)
        scene_keep_object(&world->contents, owner);
    pose_with_carriers(&world->contents, owner);
    ql_camera camera = model->info.cameras[index].camera;
    affine placement = object_rest_placement(&world->contents, owner, model->info.cameras[index].node);
    affine rest = {rotation_matrix(camera.rotation), camera.position};
    placement = affine_multiply(&placement, &rest);
    camera.position = placement.translation;
    camera.rotation = quat_from_axes(affine_aim(&placement));
    return camera;
}
