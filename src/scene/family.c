// Parents and children. Nothing here recurses, so a chain may be of any length.
#include "scene/scene.h"

object_family *family_of(const scene *world, uint32_t index)
{
    return pool_at(&world->families, object_at(world, index)->family);
}

static const object_family *links_of(const scene *world, uint32_t index)
{
    static const object_family none = {.parent = NO_INDEX,
                                       .first_child = NO_INDEX,
                                       .next_sibling = NO_INDEX,
                                       .previous_sibling = NO_INDEX,
                                       .node = QL_NO_NODE};
    return object_at(world, index)->family == NO_INDEX ? &none : family_of(world, index);
}

uint32_t object_parent(const scene *world, uint32_t index)
{
    return links_of(world, index)->parent;
}

uint32_t object_parent_node(const scene *world, uint32_t index)
{
    return links_of(world, index)->node;
}

uint32_t object_first_child(const scene *world, uint32_t index)
{
    return links_of(world, index)->first_child;
}

uint32_t object_next_sibling(const scene *world, uint32_t index)
{
    return links_of(world, index)->next_sibling;
}

uint32_t object_next_within(const scene *world, uint32_t root, uint32_t index)
{
    if (object_first_child(world, index) != NO_INDEX)
        return object_first_child(world, index);

    while (index != root && object_next_sibling(world, index) == NO_INDEX)
        index = object_parent(world, index);
    return index == root ? NO_INDEX : object_next_sibling(world, index);
}

bool object_is_within(const scene *world, uint32_t root, uint32_t index)
{
    if (object_first_child(world, root) == NO_INDEX)
        return index == root;

    while (index != root && index != NO_INDEX)
        index = object_parent(world, index);
    return index == root;
}

affine object_parent_placement(const scene *world, uint32_t index)
{
    uint32_t parent = object_parent(world, index);
    return parent == NO_INDEX ? affine_identity()
                              : object_node_placement(world, parent, object_parent_node(world, index));
}

static bool give_family(scene *world, uint32_t index)
{
    if (object_at(world, index)->family != NO_INDEX)
        return true;

    object_family alone = *links_of(world, index);
    alone.world_from_object = object_placement(world, index);
    object_at(world, index)->family = pool_add(&world->families);
    if (object_at(world, index)->family == NO_INDEX)
        return false;
    *family_of(world, index) = alone;
    return true;
}

bool family_link(scene *world, uint32_t child, uint32_t parent)
{
    if (!give_family(world, child) || (parent != NO_INDEX && !give_family(world, parent)))
        return false;

    object_family *own = family_of(world, child);
    if (own->next_sibling != NO_INDEX)
        family_of(world, own->next_sibling)->previous_sibling = own->previous_sibling;
    if (own->previous_sibling != NO_INDEX)
        family_of(world, own->previous_sibling)->next_sibling = own->next_sibling;
    else if (own->parent != NO_INDEX)
        family_of(world, own->parent)->first_child = own->next_sibling;

    own->parent = parent;
    own->previous_sibling = NO_INDEX;
    own->next_sibling = parent == NO_INDEX ? NO_INDEX : object_first_child(world, parent);
    if (own->next_sibling != NO_INDEX)
        family_of(world, own->next_sibling)->previous_sibling = child;
    if (parent != NO_INDEX)
        family_of(world, parent)->first_child = child;
    return true;
}

bool scene_set_parent(scene *world, uint32_t child, uint32_t parent, uint32_t node, const ql_transform *transform)
{
    scene_apply_moves(world);
    if (node != QL_NO_NODE)
        scene_keep_object(world, parent);
    if (!family_link(world, child, parent))
        return false;

    object_family *own = family_of(world, child);
    own->node = node;
    own->mark = node == QL_NO_NODE ? (node_mark){0}
                                   : model_mark_node(&object_model(world, object_at(world, parent))->asset, node);
    object_at(world, child)->transform = *transform;
    world->bounds_are_loose = true;
    scene_begin_change(world);
    object_place_family(world, child, true);
    scene_spread_hiding(world, child);
    return true;
}
