// Instances, and all that must follow when one comes, goes, moves or changes.
#include "scene/scene.h"
#include "shading/view.h"

static bool users_reserve(user_lists *lists, uint32_t used, uint32_t instance)
{
    return ARRAY_RESERVE(lists->firsts, used + 1) && ARRAY_RESERVE(lists->links, instance + 1);
}

static void users_join(user_lists *lists, uint32_t used, uint32_t instance)
{
    uint32_t *first = &lists->firsts.items[used];
    lists->links.items[instance] = (user_link){0, *first};
    if (*first)
        lists->links.items[*first - 1].previous = instance + 1;
    *first = instance + 1;
}

static void users_leave(user_lists *lists, uint32_t used, uint32_t instance)
{
    user_link link = lists->links.items[instance];
    *(link.previous ? &lists->links.items[link.previous - 1].next : &lists->firsts.items[used]) = link.next;
    if (link.next)
        lists->links.items[link.next - 1].previous = link.previous;
}

void user_lists_free(user_lists *lists)
{
    ARRAY_FREE(lists->firsts);
    ARRAY_FREE(lists->links);
}

static void count_in(scene_census *census, const library_mesh *mesh, uint32_t flags, int64_t change)
{
    census->slots[RASTER_BIN(flags)] += (uint64_t)(change * mesh->slot_count);
    census->drawn_instances[RASTER_BIN(flags)] += (uint64_t)change;
    census->triangles[RASTER_BIN(flags)] += (uint64_t)(change * mesh->triangle_count);
    census->instances[flags >> INSTANCE_MATERIAL_SHIFT & 3U] += (uint64_t)change;
    census->glass += flags & INSTANCE_GLASS ? (uint64_t)change : 0;
    census->deformed += flags & PROGRAM_DEFORMED ? (uint64_t)change : 0;
    census->thin += flags & INSTANCE_THIN ? (uint64_t)change : 0;
    census->unlit += flags & INSTANCE_UNLIT ? (uint64_t)change : 0;
    census->ground += flags & INSTANCE_GROUND ? (uint64_t)change : 0;
    census->plants += flags & (INSTANCE_SWAYS | INSTANCE_GRASS | INSTANCE_SKINNED) ? (uint64_t)change : 0;
    census->masked += flags & PROGRAM_MASKED ? (uint64_t)change : 0;
    if (flags & INSTANCE_SHADED) {
        census->shaded += (uint64_t)change;
        census->shaded_rich += (flags >> INSTANCE_MATERIAL_SHIFT & 3U) == MATERIAL_RICH ? (uint64_t)change : 0;
    }
    census->total += (uint64_t)change;
}

static void count_shaded(scene *world, const gpu_instance *row, const library_mesh *mesh, int64_t change)
{
    uint32_t shader = material_shading(world->assets, row->material)->shader;
    world->lacks_memory |= !ARRAY_RESERVE(world->shaded, shader + 1);
    if (world->lacks_memory)
        return;

    world->shaded.count = MAX(world->shaded.count, shader + 1);
    count_in(&world->shaded.items[shader].all, mesh, row->placement.flags, change);
    if (row->placement.flags & INSTANCE_LAYERED)
        count_in(&world->shaded.items[shader].layered, mesh, row->placement.flags, change);
}

static void count_instance(scene *world, const gpu_instance *row, int64_t change)
{
    const library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    count_in(&world->census, mesh, row->placement.flags, change);
    if (row->placement.flags & INSTANCE_LAYERED)
        count_in(&world->layered, mesh, row->placement.flags, change);
    if (row->placement.flags & INSTANCE_SHADED)
        count_shaded(world, row, mesh, change);
}

static inline ql_bounds padded_box(const scene *world, const gpu_instance *row, const affine *from_mesh)
{
    const library_mesh *mesh = pool_at(&world->assets->meshes, row->mesh);
    return bounds_of_box(from_mesh, glms_vec3_subs(mesh->min, row->padding), glms_vec3_adds(mesh->max, row->padding));
}

ql_bounds instance_box(const scene *world, const gpu_instance *row, const affine *from_mesh)
{
    return padded_box(world, row, from_mesh);
}

static inline void add_to_bounds(scene *world, uint32_t index, const gpu_instance *row, const affine *world_from_mesh)
{
    world->tight_blocks.items[index / INSTANCES_IN_A_BLOCK] = false;
    ql_bounds box = padded_box(world, row, world_from_mesh);
    bounds_add(&world->bounds, &box);
}

static inline void shift_instance(scene *world, uint32_t index, gpu_instance *row, const affine *world_from_mesh)
{
    float3 offset;
    split_position(world_from_mesh->translation, &row->placement.cell, &offset);
    for (int i = 0; i < 3; i++)
        row->placement.cell_from_mesh[i].w = offset.raw[i];
    add_to_bounds(world, index, row, world_from_mesh);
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
    placement->flags &= ~INSTANCE_PLACEMENT_FLAGS;
    placement->flags |= (volume < 0 ? INSTANCE_MIRRORED : 0) | (keeps_angles ? INSTANCE_KEEPS_ANGLES : 0);
}

static const library_material *material_of(const scene *world, const gpu_instance *row)
{
    return pool_at(&world->assets->materials, row->material);
}

// These two add its shader's to its own.
static uint32_t material_flags(const scene *world, uint32_t material)
{
    const library_material *own = pool_at(&world->assets->materials, material);
    return own->instance_flags | material_shading(world->assets, material)->instance_flags;
}

static float material_padding(const scene *world, uint32_t material)
{
    const library_material *own = pool_at(&world->assets->materials, material);
    return own->padding + material_shading(world->assets, material)->padding;
}

// These two add its skin's to its material's.
static uint32_t program_flags(const scene *world, const gpu_instance *row)
{
    const uint32_t program_bits = 3U << INSTANCE_MATERIAL_SHIFT;
    uint32_t flags = material_flags(world, row->material);
    if (!(row->placement.flags & INSTANCE_SKINNED))
        return flags;
    return (flags & ~program_bits) | MAX(flags & program_bits, MATERIAL_DEFORMED << INSTANCE_MATERIAL_SHIFT) |
           PROGRAM_DEFORMED | (skin_at(&world->motion, row->node_number)->sheet ? INSTANCE_DOUBLE_SIDED : 0);
}

static float padding_of(const scene *world, const gpu_instance *row)
{
    const scene_skin *skin = row->placement.flags & INSTANCE_SKINNED ? skin_at(&world->motion, row->node_number) : NULL;
    return material_padding(world, row->material) + (skin ? skin->padding : 0) +
           (skin && skin->sheet ? skin->sheet->padding : 0);
}

// Also puts the material's flags on the row.
static void take_material(scene *world, uint32_t index, gpu_instance *row, uint32_t material)
{
    row->material = material;
    row->placement.flags |= program_flags(world, row);
    row->padding = padding_of(world, row);
    pool_retain(&world->assets->materials, material);
    users_join(&world->material_users, material, index);
}

uint32_t instance_add(scene *world, const instance_source *source, ql_error *error)
{
    if (world->instances.slots.count - world->instances.free_slots.count >= MOST_INSTANCES) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d instances", MOST_INSTANCES);
        return NO_INDEX;
    }
    uint32_t index = pool_add_with_row(&world->instances, &world->instance_table, error);
    if (index == NO_INDEX)
        return NO_INDEX;

    uint32_t blocks = index / INSTANCES_IN_A_BLOCK + 1;
    if (!ARRAY_RESERVE(world->block_bounds, blocks) || !ARRAY_RESERVE(world->tight_blocks, blocks) ||
        !users_reserve(&world->mesh_users, source->mesh, index) ||
        !users_reserve(&world->material_users, source->style.material, index) || !tree_add(&world->space, index)) {
        pool_release(&world->instances, index);
        fail_memory(error);
        return NO_INDEX;
    }

    world->block_bounds.count = MAX(world->block_bounds.count, blocks);
    gpu_instance *row = table_edit(&world->instance_table, index);
    *row = (gpu_instance){.placement.flags = INSTANCE_ALIVE | source->style.flags,
                          .mesh = source->mesh,
                          .object_number = source->object_number,
                          .node_number = source->node_number,
                          .moved_step = world->step, // It was drawn nowhere before, wherever it moves in this step.
                          .motion = NO_INDEX};
    pool_retain(&world->assets->meshes, source->mesh);
    users_join(&world->mesh_users, source->mesh, index);
    take_material(world, index, row, source->style.material);
    turn_instance(row, &source->world_from_mesh);
    shift_instance(world, index, row, &source->world_from_mesh);
    count_instance(world, row, 1);
    casters_note(world, row);
    return index;
}

void instance_remove(scene *world, uint32_t index)
{
    gpu_instance *row = table_edit(&world->instance_table, index);
    count_instance(world, row, -1);
    casters_note(world, row);
    if (row->placement.flags & INSTANCE_SKINNED)
        skin_remove(world, row->node_number);
    row->placement.flags &= INSTANCE_LAND;
    world->tight_blocks.items[index / INSTANCES_IN_A_BLOCK] = false;
    world->bounds_are_loose = true;
    tree_remove(&world->space, index);
    users_leave(&world->mesh_users, row->mesh, index);
    users_leave(&world->material_users, row->material, index);
    library_release_mesh(world->assets, row->mesh);
    library_release_material(world->assets, row->material);
    pool_release(&world->instances, index);
}

// Has the GPU keep where an instance was drawn, for its velocity. Without the memory for that, it merely has none.
static void remember_placement(scene *world, uint32_t index, gpu_instance *row)
{
    if (row->moved_step != world->step && ARRAY_PUSH(world->movers, index)) {
        row->moved_step = world->step;
        row->motion = world->movers.count - 1;
        row->placement.flags &= ~INSTANCE_RESHAPED;
    }
}

void instance_move(scene *world, uint32_t index, const affine *world_from_mesh, bool turns)
{
    gpu_instance *row = table_edit(&world->instance_table, index);
    remember_placement(world, index, row);
    if (!(row->placement.flags & INSTANCE_RESTLESS))
        casters_stir(world, index, row);
    if (turns)
        turn_instance(row, world_from_mesh);
    shift_instance(world, index, row, world_from_mesh);
    tree_move(&world->space, index);
    if (!(row->placement.flags & INSTANCE_RESTLESS))
        casters_note(world, row);
}

void instance_stir(scene *world, uint32_t index)
{
    affine unmoved = instance_placement(instance_at(world, index));
    scene_begin_change(world);
    instance_move(world, index, &unmoved, false);
}

static void leave_census(scene *world, gpu_instance *row)
{
    count_instance(world, row, -1);
    row->placement.flags &= ~program_flags(world, row);
}

static void join_census(scene *world, uint32_t index, gpu_instance *row)
{
    row->placement.flags |= program_flags(world, row);
    row->padding = padding_of(world, row);
    count_instance(world, row, 1);

    affine world_from_mesh = instance_placement(row);
    add_to_bounds(world, index, row, &world_from_mesh);
    world->bounds_are_loose = true;
    tree_move(&world->space, index);
}

static void note_shadow(scene *world, const gpu_instance *row)
{
    casters_note(world, row);
    world->revision++;
}

void instance_set_skin(scene *world, uint32_t index, bool is_skinned, uint32_t number)
{
    instance_withdraw(world, index);
    gpu_instance *row = table_edit(&world->instance_table, index);
    row->placement.flags = (row->placement.flags & ~INSTANCE_SKINNED) | (is_skinned ? INSTANCE_SKINNED : 0);
    row->node_number = number;
    instance_restore(world, index);
}

// Its old shadow must be noted with its old padding.
void instance_pose(scene *world, uint32_t index, const affine *world_from_mesh)
{
    gpu_instance *row = table_edit(&world->instance_table, index);
    if (!(row->placement.flags & INSTANCE_RESTLESS))
        casters_stir(world, index, row);
    row->padding = padding_of(world, row);
    instance_move(world, index, world_from_mesh, true);
}

void instance_note_inputs(scene *world, uint32_t index)
{
    const gpu_instance *row = instance_at(world, index);
    if ((row->placement.flags & (INSTANCE_USER_RASTER | PROGRAM_DEFORMED)) == INSTANCE_USER_RASTER)
        casters_note(world, row);
    world->revision += (row->placement.flags & INSTANCE_USER_RASTER) != 0;
}

void instance_withdraw(scene *world, uint32_t index)
{
    gpu_instance *row = table_edit(&world->instance_table, index);
    note_shadow(world, row);
    leave_census(world, row);
}

void instance_restore(scene *world, uint32_t index)
{
    gpu_instance *row = table_edit(&world->instance_table, index);
    join_census(world, index, row);
    note_shadow(world, row);
}

bool instances_expect_materials(scene *world)
{
    return ARRAY_RESERVE(world->material_users.firsts, world->assets->materials.slots.count);
}

void instance_restyle(scene *world, uint32_t index, instance_style style)
{
    const gpu_instance *old = instance_at(world, index);
    uint32_t old_material = old->material;
    uint32_t changed = (old->placement.flags ^ style.flags) & INSTANCE_OBJECT_FLAGS;
    if (changed == 0 && style.material == old_material)
        return;

    gpu_instance *row = table_edit(&world->instance_table, index);
    bool is_users = (row->placement.flags | material_flags(world, style.material)) & INSTANCE_USER_RASTER;
    bool changes_maps =
        is_users || (changed & (INSTANCE_CASTS_SHADOW | INSTANCE_HIDDEN)) != 0 ||
        (style.material != old_material &&
         !materials_cast_alike(material_of(world, row), pool_at(&world->assets->materials, style.material)));
    if (changes_maps)
        note_shadow(world, row);
    row->placement.flags ^= changed;
    if (changed & INSTANCE_OUTLINED)
        tree_move(&world->space, index); // Its branches' boxes carry the flag.

    if (style.material != old_material) {
        leave_census(world, row);
        users_leave(&world->material_users, old_material, index);
        take_material(world, index, row, style.material);
        join_census(world, index, row);
        library_release_material(world->assets, old_material);
    }

    // One that is shown again was drawn nowhere before, so it leaves no streak from where it was parked.
    if (changed & INSTANCE_HIDDEN & ~style.flags) {
        scene_begin_change(world);
        row->moved_step = world->step;
        row->motion = NO_INDEX;
    }
    if (changes_maps)
        note_shadow(world, row);
}

affine instance_placement(const gpu_instance *row)
{
    const gpu_placement *placement = &row->placement;
    const float4 *rows = placement->cell_from_mesh;
    affine result = {.translation = {(double)placement->cell.x * CELL_M + rows[0].w,
                                     (double)placement->cell.y * CELL_M + rows[1].w,
                                     (double)placement->cell.z * CELL_M + rows[2].w}};
    for (int i = 0; i < 3; i++)
        result.linear.col[i] = (float3){{rows[0].raw[i], rows[1].raw[i], rows[2].raw[i]}};
    return result;
}

static ql_bounds bounds_of_block(const scene *world, uint32_t block)
{
    ql_bounds bounds = bounds_empty();
    uint32_t end = MIN((block + 1) * INSTANCES_IN_A_BLOCK, world->instance_table.count);
    for (uint32_t i = block * INSTANCES_IN_A_BLOCK; i < end; i++) {
        const gpu_instance *row = instance_at(world, i);
        if (row->placement.flags & INSTANCE_ALIVE) {
            affine world_from_mesh = instance_placement(row);
            ql_bounds box = padded_box(world, row, &world_from_mesh);
            bounds_add(&bounds, &box);
        }
    }
    return bounds;
}

void scene_tighten_bounds(scene *world)
{
    scene_apply_moves(world);
    if (!world->bounds_are_loose)
        return;

    world->bounds = bounds_empty();
    world->bounds_are_loose = false;
    for (uint32_t block = 0; block < world->block_bounds.count; block++) {
        if (!world->tight_blocks.items[block])
            world->block_bounds.items[block] = bounds_of_block(world, block);
        world->tight_blocks.items[block] = true;
        bounds_add(&world->bounds, &world->block_bounds.items[block]);
    }
}
