// Objects, and the instances that they are drawn as.
#include "scene/scene.h"
#include "shading/view.h"

static uint32_t *next_instance(const scene *world, uint32_t instance)
{
    return pool_at(&world->instances, instance);
}

static void count_in(scene_census *census, const library_mesh *mesh, uint32_t flags, int64_t change)
{
    census->slots[flags % RASTER_PROGRAMS] += (uint64_t)(change * mesh->slot_count);
    census->drawn_instances[flags % RASTER_PROGRAMS] += (uint64_t)change;
    census->triangles[flags % RASTER_PROGRAMS] += (uint64_t)(change * mesh->triangle_count);
    census->instances[flags >> INSTANCE_MATERIAL_SHIFT & 3U] += (uint64_t)change;
    census->glass += flags & INSTANCE_GLASS ? (uint64_t)change : 0;
    census->deformed += flags & PROGRAM_DEFORMED ? (uint64_t)change : 0;
    census->thin += flags & INSTANCE_THIN ? (uint64_t)change : 0;
    census->unlit += flags & INSTANCE_UNLIT ? (uint64_t)change : 0;
    census->total += (uint64_t)change;
}

static void count_instance(scene *world, const gpu_instance *row, int64_t change)
{
    const library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    count_in(&world->census, mesh, row->placement.flags, change);
    if (row->placement.flags & INSTANCE_LAYERED)
        count_in(&world->layered, mesh, row->placement.flags, change);
}

static inline ql_bounds instance_box(const scene *world, const gpu_instance *row, const affine *from_mesh)
{
    const library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    return bounds_of_box(from_mesh, glms_vec3_subs(mesh->min, row->padding), glms_vec3_adds(mesh->max, row->padding));
}

static inline void add_to_bounds(scene *world, const gpu_instance *row, const affine *world_from_mesh)
{
    ql_bounds box = instance_box(world, row, world_from_mesh);
    bounds_add(&world->bounds, &box);
}

ql_bounds scene_object_box(const scene *world, uint32_t index)
{
    const scene_object *object = pool_at(&world->objects, index);
    if (object->model != NO_INDEX)
        return library_model_at(world->assets, object->model)->asset.info.bounds;

    affine unmoved = affine_identity();
    return instance_box(world, table_row(&world->instance_table, object->first_instance), &unmoved);
}

static inline void shift_instance(scene *world, gpu_instance *row, const affine *world_from_mesh)
{
    float3 offset;
    split_position(world_from_mesh->translation, &row->placement.cell, &offset);
    for (int i = 0; i < 3; i++)
        row->placement.cell_from_mesh[i].w = offset.raw[i];
    add_to_bounds(world, row, world_from_mesh);
}

static void turn_instance(gpu_instance *row, const affine *world_from_mesh)
{
    gpu_placement *placement = &row->placement;
    const float3 *axis = world_from_mesh->linear.col;
    for (int i = 0; i < 3; i++)
        placement->cell_from_mesh[i] = (float4){{axis[0].raw[i], axis[1].raw[i], axis[2].raw[i]}};

    // Only a rotation with one scale fills the volume that its largest scale allows.
    row->scale = affine_largest_scale(world_from_mesh);
    float volume = glms_mat3_det(world_from_mesh->linear);
    bool keeps_angles = fabsf(volume) > 0.999f * row->scale * row->scale * row->scale;
    placement->flags &= ~(INSTANCE_MIRRORED | INSTANCE_KEEPS_ANGLES);
    placement->flags |= (volume < 0 ? INSTANCE_MIRRORED : 0) | (keeps_angles ? INSTANCE_KEEPS_ANGLES : 0);
}

static void begin_change(scene *world)
{
    world->revision++;
    if (world->step_is_drawn) {
        world->step++;
        world->step_is_drawn = false;
        world->movers.count = 0;
    }
}

// Has the GPU keep where an instance was drawn, for its velocity. Without the memory for that, it merely has none.
static void remember_placement(scene *world, uint32_t index, gpu_instance *row)
{
    if (row->moved_step != world->step && ARRAY_PUSH(world->movers, index)) {
        row->moved_step = world->step;
        row->motion = world->movers.count - 1;
    }
}

static shadow_use both_allow(shadow_use object, shadow_use part)
{
    return (shadow_use){object.casts && part.casts, object.receives && part.receives};
}

static uint32_t shadow_flags(shadow_use shadows)
{
    return (shadows.casts ? INSTANCE_CASTS_SHADOW : 0) | (shadows.receives ? 0 : INSTANCE_IGNORES_SHADOWS);
}

// Puts a new instance at the head of the object's chain.
static bool add_instance(scene *world, uint32_t object_index, const object_source *source, uint32_t node_number,
                         const affine *world_from_mesh, ql_error *error)
{
    if (world->instances.slots.count - world->instances.free_slots.count >= MOST_INSTANCES)
        return fail(error, QL_ERROR_LIMIT, "a world holds at most %d instances", MOST_INSTANCES);
    uint32_t index = pool_add_with_row(&world->instances, &world->instance_table, error);
    if (index == NO_INDEX)
        return false;
    if (!tree_add(&world->space, index)) {
        pool_release(&world->instances, index);
        return fail_memory(error);
    }

    scene_object *object = pool_at(&world->objects, object_index);
    *next_instance(world, index) = object->first_instance;
    object->first_instance = index;
    pool_retain(&world->assets->meshes, source->mesh);
    pool_retain(&world->assets->materials, source->material);

    const library_material *material = pool_at(&world->assets->materials, source->material);
    gpu_instance *row = table_edit(&world->instance_table, index);
    *row = (gpu_instance){.placement.flags = material->instance_flags | INSTANCE_ALIVE | shadow_flags(source->shadows),
                          .mesh = source->mesh,
                          .material = source->material,
                          .padding = material->padding,
                          .object_number = object_index + 1,
                          .node_number = node_number,
                          .moved_step = world->step, // It was drawn nowhere before, wherever it moves in this step.
                          .motion = NO_INDEX};
    turn_instance(row, world_from_mesh);
    shift_instance(world, row, world_from_mesh);
    count_instance(world, row, 1);
    casters_note(world, row);
    return true;
}

static ql_light_desc placed_light(const ql_light_desc *in_model, const affine *world_from_model)
{
    ql_light_desc light = *in_model;
    float3 direction = glms_mat3_mulv(world_from_model->linear, float3_from(light.direction));
    light.position = affine_apply(world_from_model, light.position);
    light.direction = (ql_vec3){direction.x, direction.y, direction.z};
    return light;
}

static bool add_model(scene *world, uint32_t index, const object_source *source, const affine *world_from_model,
                      ql_error *error)
{
    const library_model *model = library_model_at(world->assets, source->model);
    for (uint32_t i = model->asset.info.instance_count; i-- > 0;) {
        const model_part *part = &model->asset.parts[i];
        object_source piece = {.mesh = model->meshes.items[part->mesh],
                               .material = model->materials.items[part->material],
                               .shadows = both_allow(source->shadows, part->shadows)};
        affine world_from_mesh = affine_multiply(world_from_model, &part->model_from_mesh);
        if (!add_instance(world, index, &piece, part->node + 1, &world_from_mesh, error))
            return false;
    }

    scene_object *object = pool_at(&world->objects, index);
    for (uint32_t i = model->asset.info.light_count; i-- > 0;) {
        ql_light_desc desc = placed_light(&model->asset.lights[i], world_from_model);
        uint32_t light = scene_add_light(world, &desc, error);
        if (light == NO_INDEX)
            return false;
        scene_light_at(world, light)->next = object->first_light;
        object->first_light = light;
    }

    uint32_t zone_count = model->asset.info.cell_count + model->asset.info.portal_count;
    return zones_add_chain(&world->zones, model->asset.zones, zone_count, world_from_model, &object->first_zone, error);
}

uint32_t scene_add_object(scene *world, const object_source *source, ql_error *error)
{
    uint32_t index = pool_add(&world->objects);
    if (index == NO_INDEX) {
        fail_memory(error);
        return NO_INDEX;
    }

    begin_change(world);
    *(scene_object *)pool_at(&world->objects, index) =
        (scene_object){source->transform, source->model, NO_INDEX, NO_INDEX, NO_INDEX};
    if (source->model != NO_INDEX)
        pool_retain(&world->assets->models, source->model);

    affine placement = affine_from_transform(&source->transform);
    if (source->model != NO_INDEX ? add_model(world, index, source, &placement, error)
                                  : add_instance(world, index, source, 1, &placement, error))
        return index;

    scene_remove_object(world, index);
    return NO_INDEX;
}

static void apply_move(scene *world, const scene_object *object, const affine *placement, bool turns)
{
    const asset_model *model =
        object->model == NO_INDEX ? NULL : &library_model_at(world->assets, object->model)->asset;

    for (uint32_t at = object->first_instance, part = 0; at != NO_INDEX; at = *next_instance(world, at), part++) {
        gpu_instance *row = table_edit(&world->instance_table, at);
        affine of_part;
        if (model)
            of_part = affine_multiply(placement, &model->parts[part].model_from_mesh);
        remember_placement(world, at, row);
        if (!(row->placement.flags & INSTANCE_RESTLESS))
            casters_stir(world, at, row);
        if (turns)
            turn_instance(row, model ? &of_part : placement);
        shift_instance(world, row, model ? &of_part : placement);
        tree_move(&world->space, at);
        if (!(row->placement.flags & INSTANCE_RESTLESS))
            casters_note(world, row);
    }
    for (uint32_t at = object->first_light, i = 0; model && at != NO_INDEX; at = scene_light_at(world, at)->next, i++) {
        ql_light_desc desc = placed_light(&model->lights[i], placement);
        scene_set_light(world, at, &desc, NULL);
    }
    if (model)
        zones_move_chain(&world->zones, object->first_zone, model->zones, placement);
}

object_move *scene_move_object(scene *world, uint32_t index, bool may_turn)
{
    if (world->move_count == MOVES_IN_A_BATCH)
        scene_apply_moves(world);

    const scene_object *object = pool_at(&world->objects, index);
    __builtin_prefetch(object);
    __builtin_prefetch(&object->first_zone);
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
    return ((const scene_object *)pool_at(&world->objects, index))->transform;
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
        scene_object *object = pool_at(&world->objects, move->object);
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
        begin_change(world);
        world->bounds_are_loose = true;
    }
    for (uint32_t i = 0; i < count; i++)
        apply_move(world, pool_at(&world->objects, taken[i]->object), &placements[i], taken[i]->may_turn);
}

void scene_set_shadows(scene *world, uint32_t index, shadow_use shadows)
{
    const scene_object *object = pool_at(&world->objects, index);
    const model_part *parts =
        object->model == NO_INDEX ? NULL : library_model_at(world->assets, object->model)->asset.parts;

    for (uint32_t at = object->first_instance, part = 0; at != NO_INDEX; at = *next_instance(world, at), part++) {
        const gpu_instance *row = table_row(&world->instance_table, at);
        uint32_t wanted = shadow_flags(parts ? both_allow(shadows, parts[part].shadows) : shadows);
        uint32_t changed = (row->placement.flags ^ wanted) & (INSTANCE_CASTS_SHADOW | INSTANCE_IGNORES_SHADOWS);
        if (changed == 0)
            continue;

        // Only one of the two notes finds a caster.
        bool changes_maps = (changed & INSTANCE_CASTS_SHADOW) != 0;
        if (changes_maps)
            casters_note(world, row);
        ((gpu_instance *)table_edit(&world->instance_table, at))->placement.flags ^= changed;
        if (changes_maps)
            casters_note(world, row);
        world->revision += changes_maps;
    }
}

void scene_remove_object(scene *world, uint32_t index)
{
    scene_apply_moves(world);
    begin_change(world);
    world->bounds_are_loose = true;
    const scene_object *object = pool_at(&world->objects, index);
    for (uint32_t at = object->first_instance; at != NO_INDEX; at = *next_instance(world, at)) {
        gpu_instance *row = table_edit(&world->instance_table, at);
        count_instance(world, row, -1);
        casters_note(world, row);
        row->placement.flags = 0;
        tree_remove(&world->space, at);
        library_release_mesh(world->assets, row->mesh);
        library_release_material(world->assets, row->material);
        pool_release(&world->instances, at);
    }
    for (uint32_t at = object->first_light; at != NO_INDEX; at = scene_light_at(world, at)->next)
        scene_remove_light(world, at);
    zones_remove_chain(&world->zones, object->first_zone);

    if (object->model != NO_INDEX)
        library_release_model(world->assets, object->model);
    pool_release(&world->objects, index);
}

static affine placement_affine(const gpu_placement *placement)
{
    const float4 *rows = placement->cell_from_mesh;
    affine result = {.translation = {(double)placement->cell.x * CELL_M + rows[0].w,
                                     (double)placement->cell.y * CELL_M + rows[1].w,
                                     (double)placement->cell.z * CELL_M + rows[2].w}};
    for (int i = 0; i < 3; i++)
        result.linear.col[i] = (float3){{rows[0].raw[i], rows[1].raw[i], rows[2].raw[i]}};
    return result;
}

void scene_tighten_bounds(scene *world)
{
    scene_apply_moves(world);
    if (!world->bounds_are_loose)
        return;

    world->bounds = bounds_empty();
    world->bounds_are_loose = false;
    for (uint32_t i = 0; i < world->instance_table.count; i++) {
        const gpu_instance *row = table_row(&world->instance_table, i);
        affine world_from_mesh = placement_affine(&row->placement);
        if (row->placement.flags & INSTANCE_ALIVE)
            add_to_bounds(world, row, &world_from_mesh);
    }
}
