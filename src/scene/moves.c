// Moves objects, in batches, with all that they carry.
#include "scene/scene.h"

affine object_placement(const scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    return object->family == NO_INDEX ? affine_from_transform(&object->transform)
                                      : family_of(world, index)->world_from_object;
}

static void place_light(scene *world, uint32_t index, const ql_light_desc *source, const affine *placement,
                        bool is_hidden)
{
    scene_light *light = scene_light_at(world, index);
    float3 direction = glms_mat3_mulv(placement->linear, float3_from(source->direction));
    ql_light_desc desc = light->given;
    desc.position = affine_apply(placement, source->position);
    desc.direction = (ql_vec3){direction.x, direction.y, direction.z};
    light->is_hidden = is_hidden;
    scene_set_light(world, index, &desc, NULL);
}

// A zone that is scaled to nothing is out of the tree.
static void place_zone(scene *world, uint32_t index, const affine *world_from_cube, bool is_hidden)
{
    const affine nothing = {.translation = world_from_cube->translation};
    zones_move(&world->zones, index, is_hidden ? &nothing : world_from_cube);
}

void object_place_fittings(scene *world, uint32_t index, uint32_t root)
{
    const scene_object *object = object_at(world, index);
    if (object->first_light == NO_INDEX && object->first_zone == NO_INDEX)
        return;

    const asset_model *model = &object_model(world, object)->asset;
    const ql_model_light *light = model->info.lights;
    for (uint32_t at = object->first_light; at != NO_INDEX; at = scene_light_at(world, at)->next, light++) {
        if (node_is_under(model, root, light->node)) {
            affine placement = object_rest_placement(world, index, light->node);
            place_light(world, at, &light->light, &placement,
                        object->is_unseen || object_node_is_unseen(world, index, light->node));
        }
    }

    const zone_source *source = model->zones;
    for (uint32_t at = object->first_zone; at != NO_INDEX; at = zone_at(&world->zones, at)->next, source++) {
        if (node_is_under(model, root, source->node)) {
            affine placement = object_rest_placement(world, index, source->node);
            affine world_from_cube = affine_multiply(&placement, &source->parent_from_cube);
            place_zone(world, at, &world_from_cube,
                       object->is_unseen || object_node_is_unseen(world, index, source->node));
        }
    }
}

affine part_placement(const affine *world_from_model, const object_rig *rig, const model_part *part)
{
    if (!rig || !rig->nodes)
        return affine_multiply(world_from_model, &part->model_from_mesh);

    affine model_from_mesh = rig->motion && rig->motion->model
                                 ? motion_part_placement(rig->motion, part)
                                 : affine_multiply(&rig->nodes[part->node].posed_from_rest, &part->model_from_mesh);
    return affine_multiply(world_from_model, &model_from_mesh);
}

static inline void place_object(scene *world, uint32_t index, const affine *placement, bool turns)
{
    const scene_object *object = object_at(world, index);
    if (object->model == NO_INDEX) {
        if (object->first_instance != NO_INDEX)
            instance_move(world, object->first_instance, placement, turns);
        return;
    }

    if (object_model(world, object)->is_streamed)
        scene_note_streamed(world, index);

    const model_part *part = object_model(world, object)->asset.parts;
    const object_rig *rig = object_rig_of(world, object);
    for (uint32_t at = object->first_instance; at != NO_INDEX; at = *next_instance(world, at), part++) {
        affine world_from_mesh = part_placement(placement, rig, part);
        instance_move(world, at, &world_from_mesh, turns);
    }
    object_place_fittings(world, index, QL_NO_NODE);
}

void object_place(scene *world, uint32_t index)
{
    affine placement = object_placement(world, index);
    world->bounds_are_loose = true;
    place_object(world, index, &placement, true);
}

// Scales that multiply past what a float holds leave the object a point.
void object_place_family(scene *world, uint32_t root, bool turns)
{
    for (uint32_t at = root; at != NO_INDEX; at = object_next_within(world, root, at)) {
        affine world_from_parent = object_parent_placement(world, at);
        affine parent_from_object = affine_from_transform(&object_at(world, at)->transform);
        affine placement = affine_multiply(&world_from_parent, &parent_from_object);
        if (!affine_is_finite(&placement))
            placement = (affine){.translation = world_from_parent.translation};

        object_family *own = family_of(world, at);
        own->is_due = false;
        own->world_from_object = placement;
        place_object(world, at, &placement, turns);
    }
}

object_move *scene_move_object(scene *world, uint32_t index, bool may_turn)
{
    if (world->move_count == MOVES_IN_A_BATCH)
        scene_apply_moves(world);

    const scene_object *object = object_at(world, index);
    __builtin_prefetch(object);
    __builtin_prefetch(&object->family);
    object_move *move = &world->moves[world->move_count++];
    move->object = index;
    move->may_turn = may_turn;
    return move;
}

ql_transform scene_object_transform(scene *world, uint32_t index)
{
    for (uint32_t i = 0; i < world->move_count; i++)
        if (world->moves[i].object == index)
            scene_apply_moves(world);
    return object_at(world, index)->transform;
}

// Games often set every transform in every frame. One that is unchanged must not cost the cached shadows.
static bool take_move(ql_transform *kept, object_move *move)
{
    const ql_transform *given = &move->transform;
    move->may_turn = move->may_turn && !turns_are_equal(given, kept);
    bool shifts = !points_are_equal(given->position, kept->position);
    if (move->may_turn)
        *kept = *given;
    else
        kept->position = given->position;
    return shifts || move->may_turn;
}

// In a large world nearly all of a move's cost is waiting for memory, so the whole batch's is asked for first.
void scene_apply_moves(scene *world)
{
    affine placements[MOVES_IN_A_BATCH];
    const object_move *taken[MOVES_IN_A_BATCH];
    uint32_t count = 0;
    bool families_turn = false;
    for (object_move *move = world->moves; move < world->moves + world->move_count; move++) {
        scene_object *object = object_at(world, move->object);
        if (!take_move(&object->transform, move))
            continue;

        if (object->family != NO_INDEX) {
            family_of(world, move->object)->is_due = true;
            families_turn |= move->may_turn;
        }
        taken[count] = move;
        placements[count++] = affine_from_transform(&object->transform);
        if (object->first_instance != NO_INDEX) {
            table_prefetch(&world->instance_table, object->first_instance);
            __builtin_prefetch(next_instance(world, object->first_instance));
            __builtin_prefetch(&world->space.members.items[object->first_instance]);
        }
    }

    world->move_count = 0;
    if (count > 0) {
        scene_begin_change(world);
        world->bounds_are_loose = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (object_at(world, taken[i]->object)->family == NO_INDEX)
            place_object(world, taken[i]->object, &placements[i], taken[i]->may_turn);
        else if (family_of(world, taken[i]->object)->is_due) // Or else it has just been placed with an ancestor.
            object_place_family(world, taken[i]->object, families_turn);
    }
}
