#include "scene/mount.h"

#include "scene/scene.h"

mounted mount_locate(const scene *world, const mount *held)
{
    uint32_t object = pool_find(&world->objects, held->parent.id);
    if (object == NO_INDEX)
        return (mounted){held->parent_from_own, NO_INDEX, .is_lost = held->parent.id != 0};

    affine world_from_parent = object_placement(world, object);
    return (mounted){affine_multiply(&world_from_parent, &held->parent_from_own), object,
                     .is_hidden = object_at(world, object)->is_unseen};
}
