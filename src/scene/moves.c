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

void object_place_fittings(scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    if (object->first_light == NO_INDEX && object->first_zone == NO_INDEX)
        return;

    const asset_model *model = &object_model(world, object)->asset;
    affine placement = object_placement(world, index);
    for (uint32_t at = object->first_light, i = 0; at != NO_INDEX; at = scene_light_at(world, at)->next, i++)
        place_light(world, at, &model->lights[i], &placement, object->is_unseen);
    for (uint32_t at = object->first_zone, i = 0; at != NO_INDEX; at = zone_at(&world->zones, at)->next, i++) {
        affine world_from_cube = affine_multiply(&placement, &model->zones[i].parent_from_cube);
        place_zone(world, at, &world_from_cube, object->is_unseen);
    }
}

static inline void place_object(scene *world, uint32_t index, const affine *placement, bool turns)
{
    const scene_object *object = object_at(world, index);
    if (object->model == NO_INDEX) {
        if (object->first_instance != NO_INDEX)
            instance_move(world, object->first_instance, placement, turns);
        return;
    }

    const model_part *part = object_model(world, object)->asset.parts;
    for (uint32_t at = object->first_instance; at != NO_INDEX; at = *next_instance(world, at), part++) {
        affine world_from_mesh = affine_multiply(placement, &part->model_from_mesh);
        instance_move(world, at, &world_from_mesh, turns);
    }
    object_place_fittings(world, index);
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

        family_of(world, at)->world_from_object = placement;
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
    move->may_turn =
        move->may_turn &&
        (given->rotation.x != kept->rotation.x || given->rotation.y != kept->rotation.y ||
         given->rotation.z != kept->rotation.z || given->rotation.w != kept->rotation.w ||
         given->scale.x != kept->scale.x || given->scale.y != kept->scale.y || given->scale.z != kept->scale.z);
    bool shifts = given->position.x != kept->position.x || given->position.y != kept->position.y ||
                  given->position.z != kept->position.z;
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
    for (object_move *move = world->moves; move < world->moves + world->move_count; move++) {
        scene_object *object = object_at(world, move->object);
        if (!take_move(&object->transform, move))
            continue;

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
        else
            object_place_family(world, taken[i]->object, taken[i]->may_turn);
    }
}
