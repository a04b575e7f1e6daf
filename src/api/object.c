// qianli/object.h: objects' lives, places and parents.
#include "api/checks.h"

#include <qianli/node.h>

static ql_object id_of(const ql_world *world, uint32_t index)
{
    return (ql_object){index == NO_INDEX ? 0 : pool_id(&world->contents.objects, index)};
}

static bool read_desc(ql_world *world, const ql_object_desc *desc, object_source *source, const char *function)
{
    ql_renderer *renderer = world->renderer;
    if (!desc)
        return report(renderer, function, "`desc` is NULL");
    if ((desc->model.id != 0) + (desc->mesh.id != 0) + desc->empty != 1)
        return report(renderer, function, "give either a model or a mesh, or set `empty`; a failed load gives neither");

    library *assets = &renderer->assets;
    uint32_t parent;
    *source = (object_source){.shadows = {!desc->no_shadow, !desc->ignores_shadows},
                              .layers = desc->layers,
                              .is_hidden = desc->hidden,
                              .user = desc->user};
    if (!find_optional(renderer, &assets->models, desc->model.id, function, "model", &source->model) ||
        !find_optional(renderer, &assets->meshes, desc->mesh.id, function, "mesh", &source->mesh) ||
        !find_optional(renderer, &assets->materials, desc->material.id, function, "material", &source->material) ||
        !find_optional(renderer, &world->contents.objects, desc->parent.id, function, "parent", &parent))
        return false;

    source->parent_number = parent + 1;
    if (desc->mesh.id && !desc->material.id)
        source->material = library_plain_material(assets, NULL);
    return !desc->mesh.id || REQUIRE_MEMORY(renderer, source->material != NO_INDEX);
}

static uint32_t add_object(ql_world *world, object_source *source, const ql_transform *transform, const char *function)
{
    if (!check_transform(world->renderer, transform, function))
        return NO_INDEX;

    ql_error error;
    source->transform = *transform;
    uint32_t index = scene_add_object(&world->contents, source, &error);
    if (index == NO_INDEX)
        keep_fault_within(world->renderer, &error, function);
    return index;
}

ql_object ql_object_create(ql_world *world, const ql_object_desc *desc)
{
    object_source source;
    if (!world || !read_desc(world, desc, &source, __func__))
        return (ql_object){0};
    return id_of(world, add_object(world, &source, &desc->transform, __func__));
}

bool ql_objects_create(ql_world *world, const ql_object_desc *desc, const ql_transform *transforms, uint32_t count,
                       ql_object *objects)
{
    object_source source;
    index_list made = {0};
    bool is_made = world && read_desc(world, desc, &source, __func__) &&
                   REQUIRE(world->renderer, transforms || count == 0, "`transforms` is NULL") &&
                   REQUIRE_MEMORY(world->renderer, ARRAY_RESERVE(made, count));
    while (is_made && made.count < count) {
        made.items[made.count] = add_object(world, &source, &transforms[made.count], __func__);
        is_made = made.items[made.count] != NO_INDEX;
        made.count += is_made;
    }

    while (!is_made && made.count > 0)
        scene_remove_object(&world->contents, made.items[--made.count]);
    for (uint32_t i = 0; objects && i < count; i++)
        objects[i] = id_of(world, is_made ? made.items[i] : NO_INDEX);
    ARRAY_FREE(made);
    return is_made;
}

void ql_object_destroy(ql_world *world, ql_object object)
{
    uint32_t index = object.id ? FIND_OBJECT(world, object) : NO_INDEX;
    if (index != NO_INDEX)
        scene_remove_object(&world->contents, index);
}

void ql_objects_destroy(ql_world *world, const ql_object *objects, uint32_t count)
{
    if (!world || !REQUIRE(world->renderer, objects || count == 0, "`objects` is NULL"))
        return;

    // Faults are looked for first, since a child's id goes stale with its parent's.
    for (uint32_t i = 0; i < count; i++)
        if (objects[i].id)
            FIND(world->renderer, &world->contents.objects, objects[i], "object");
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = pool_find(&world->contents.objects, objects[i].id);
        if (index != NO_INDEX)
            scene_remove_object(&world->contents, index);
    }
}

bool ql_object_exists(ql_world *world, ql_object object)
{
    return world && pool_find(&world->contents.objects, object.id) != NO_INDEX;
}

ql_model ql_object_model(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return (ql_model){
        index == NO_INDEX ? 0 : pool_id(&world->renderer->assets.models, object_at(&world->contents, index)->model)};
}

ql_transform ql_object_transform(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_transform){0} : scene_object_transform(&world->contents, index);
}

static inline void set_transform(ql_world *world, ql_object object, const ql_transform *transform, const char *function)
{
    uint32_t index = find_or_report(world->renderer, &world->contents.objects, object.id, function, "object");
    if (index != NO_INDEX && check_transform(world->renderer, transform, function))
        scene_move_object(&world->contents, index, true)->transform = *transform;
}

static inline void set_position(ql_world *world, ql_object object, ql_point position, const char *function)
{
    uint32_t index = find_or_report(world->renderer, &world->contents.objects, object.id, function, "object");
    if (index != NO_INDEX &&
        (is_in_world(position) ||
         report(world->renderer, function, "the position holds a NaN, an infinity or a place beyond 6e10 m")))
        scene_move_object(&world->contents, index, false)->transform.position = position;
}

void ql_object_set_transform(ql_world *world, ql_object object, const ql_transform *transform)
{
    if (world)
        set_transform(world, object, transform, __func__);
}

void ql_object_set_position(ql_world *world, ql_object object, ql_point position)
{
    if (world)
        set_position(world, object, position, __func__);
}

// Knowing what comes next lets the look-up of an id start early.
static void prefetch_id(const pool *items, const ql_object *objects, uint32_t place, uint32_t count)
{
    const uint32_t ahead = 16;
    uint32_t index = count - place > ahead ? (uint32_t)objects[place + ahead].id - 1 : NO_INDEX;
    if (index < items->slots.count)
        __builtin_prefetch(&items->slots.items[index]);
}

void ql_objects_set_transforms(ql_world *world, const ql_object *objects, const ql_transform *transforms,
                               uint32_t count)
{
    if (!world || !REQUIRE(world->renderer, (objects && transforms) || count == 0, "an array is NULL"))
        return;

    for (uint32_t i = 0; i < count; i++) {
        prefetch_id(&world->contents.objects, objects, i, count);
        set_transform(world, objects[i], &transforms[i], __func__);
    }
}

void ql_objects_set_positions(ql_world *world, const ql_object *objects, const ql_point *positions, uint32_t count)
{
    if (!world || !REQUIRE(world->renderer, (objects && positions) || count == 0, "an array is NULL"))
        return;

    for (uint32_t i = 0; i < count; i++) {
        prefetch_id(&world->contents.objects, objects, i, count);
        set_position(world, objects[i], positions[i], __func__);
    }
}

void pose_with_carriers(scene *contents, uint32_t index)
{
    scene_apply_moves(contents);
    for (; index != NO_INDEX && contents->motion.all.count > 0; index = object_parent(contents, index))
        scene_pose_object(contents, index);
}

static ql_transform world_transform(scene *contents, uint32_t index)
{
    if (object_parent(contents, index) == NO_INDEX)
        return scene_object_transform(contents, index);

    pose_with_carriers(contents, object_parent(contents, index));
    affine placement = object_placement(contents, index);
    return affine_to_transform(&placement);
}

ql_transform ql_object_world_transform(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_transform){0} : world_transform(&world->contents, index);
}

// The places are subtracted first, so that nothing is lost far from the origin.
static bool make_local(ql_world *world, affine world_from_parent, ql_transform *transform, const char *function)
{
    ql_point *at = &transform->position;
    ql_point origin = world_from_parent.translation;
    *at = (ql_point){at->x - origin.x, at->y - origin.y, at->z - origin.z};
    world_from_parent.translation = (ql_point){0};

    affine inverse;
    if (!affine_invert(&world_from_parent, &inverse))
        return report(world->renderer, function, "the parent is scaled to nothing, so no transform gives that place");

    affine placement = affine_from_transform(transform);
    affine local = affine_multiply(&inverse, &placement);
    *transform = affine_to_transform(&local);
    return check_transform(world->renderer, transform, function);
}

void ql_object_set_world_transform(ql_world *world, ql_object object, const ql_transform *transform)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index == NO_INDEX || !check_transform(world->renderer, transform, __func__))
        return;

    scene *contents = &world->contents;
    ql_transform local = *transform;
    if (object_parent(contents, index) != NO_INDEX) {
        pose_with_carriers(contents, object_parent(contents, index));
        if (!make_local(world, object_parent_placement(contents, index), &local, __func__))
            return;
    }
    scene_move_object(contents, index, true)->transform = local;
}

static void add_to_box(scene *contents, uint32_t instance, void *bounds)
{
    const affine world_from_world = affine_identity();
    ql_bounds box = instance_posed_box(contents, instance_at(contents, instance), &world_from_world, false);
    bounds_add(bounds, &box);
}

ql_bounds ql_object_bounds(ql_world *world, ql_object object)
{
    ql_bounds bounds = bounds_empty();
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX) {
        scene_apply_moves(&world->contents);
        scene_pose_all(&world->contents, NULL);
        scene_visit_instances(&world->contents, index, add_to_box, &bounds);
        ql_bounds dormant = stream_dormant_bounds(world, index);
        bounds_add(&bounds, &dormant);
    }
    return bounds;
}

static void set_parent(ql_world *world, uint32_t child, uint32_t parent, uint32_t node, ql_keep keep,
                       const char *function)
{
    scene *contents = &world->contents;
    if ((uint32_t)keep > QL_KEEP_WORLD) {
        report(world->renderer, function, "`keep` is not a ql_keep");
        return;
    }
    if (parent != NO_INDEX && object_is_within(contents, child, parent)) {
        report(world->renderer, function,
               "that would make a cycle: the parent is the object itself, or one of its descendants");
        return;
    }
    if (parent == object_parent(contents, child) && node == object_parent_node(contents, child))
        return;

    pose_with_carriers(contents, keep == QL_KEEP_WORLD ? parent : NO_INDEX);
    ql_transform local =
        keep == QL_KEEP_WORLD ? world_transform(contents, child) : object_at(contents, child)->transform;
    if (keep == QL_KEEP_WORLD && parent != NO_INDEX &&
        !make_local(world, object_node_placement(contents, parent, node), &local, function))
        return;
    if (!scene_set_parent(contents, child, parent, node, &local))
        report_memory(world->renderer, function);
}

void ql_object_set_parent(ql_world *world, ql_object object, ql_object parent, ql_keep keep)
{
    uint32_t child = FIND_OBJECT(world, object);
    uint32_t above;
    if (child != NO_INDEX &&
        find_optional(world->renderer, &world->contents.objects, parent.id, __func__, "parent", &above))
        set_parent(world, child, above, QL_NO_NODE, keep, __func__);
}

void ql_object_attach(ql_world *world, ql_object object, ql_object parent, uint32_t node, ql_keep keep)
{
    uint32_t child = FIND_OBJECT(world, object);
    uint32_t above = child == NO_INDEX ? NO_INDEX : find_with_node(world, parent, node, __func__);
    if (above != NO_INDEX)
        set_parent(world, child, above, node, keep, __func__);
}

ql_object ql_object_parent(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return id_of(world, index == NO_INDEX ? NO_INDEX : object_parent(&world->contents, index));
}

ql_object ql_object_first_child(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return id_of(world, index == NO_INDEX ? NO_INDEX : object_first_child(&world->contents, index));
}

ql_object ql_object_next_sibling(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return id_of(world, index == NO_INDEX ? NO_INDEX : object_next_sibling(&world->contents, index));
}

void ql_object_set_user(ql_world *world, ql_object object, ql_user user)
{
    uint32_t index = FIND_OBJECT(world, object);
    if (index != NO_INDEX)
        object_at(&world->contents, index)->user = user;
}

ql_user ql_object_user(ql_world *world, ql_object object)
{
    uint32_t index = FIND_OBJECT(world, object);
    return index == NO_INDEX ? (ql_user){0} : object_at(&world->contents, index)->user;
}

uint32_t ql_object_number(ql_world *world, ql_object object)
{
    return FIND_OBJECT(world, object) + 1;
}

ql_object ql_object_from_number(ql_world *world, uint32_t number)
{
    uint32_t index = number - 1;
    bool exists = world && index < world->contents.objects.slots.count && pool_is_live(&world->contents.objects, index);
    return id_of(world, exists ? index : NO_INDEX);
}
