// Objects of streamed models, which are bare while they are not needed. src/frame/stream/ decides when.
#include "scene/scene.h"

void scene_note_streamed(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    if (!object->is_unfiled)
        world->lacks_memory |= !ARRAY_PUSH(world->unfiled, index);
    object->is_unfiled = true;
}

bool scene_wake_object(scene *world, uint32_t index, ql_error *error)
{
    if (!object_at(world, index)->is_dormant)
        return true;

    scene_strip_object(world, index);
    bool is_dressed = scene_dress_object(world, index, error);
    object_at(world, index)->is_dormant = !is_dressed;
    return is_dressed;
}

void scene_rest_object(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    if (!object->is_dormant && !object->is_kept) {
        scene_strip_object(world, index);
        object->is_dormant = true;
    }
}

void scene_keep_object(scene *world, uint32_t index)
{
    scene_object *object = object_at(world, index);
    if (object->model == NO_INDEX || !object_model(world, object)->is_loaded)
        return;

    object->is_kept = true;
    world->lacks_memory |= !scene_wake_object(world, index, NULL);
}
