// Emitters' lives, and what they hold.
#include "features/particles/emitters.h"

static void retain(pool *items, uint32_t index)
{
    if (index != NO_INDEX)
        pool_retain(items, index);
}

static void retain_assets(library *shelf, const emitter_assets *assets)
{
    retain(&shelf->textures, assets->texture);
    retain(&shelf->textures, assets->motion_texture);
    retain(&shelf->meshes, assets->mesh);
    retain(&shelf->materials, assets->material);
}

static void release_assets(library *shelf, const emitter_assets *assets)
{
    if (assets->texture != NO_INDEX)
        library_release_texture(shelf, assets->texture);
    if (assets->motion_texture != NO_INDEX)
        library_release_texture(shelf, assets->motion_texture);
    if (assets->mesh != NO_INDEX)
        library_release_mesh(shelf, assets->mesh);
    if (assets->material != NO_INDEX)
        library_release_material(shelf, assets->material);
}

static void remove_instances(scene *world, index_list *instances)
{
    if (instances->count > 0)
        scene_begin_change(world);
    for (uint32_t i = 0; i < instances->count; i++)
        instance_remove(world, instances->items[i]);
    ARRAY_FREE(*instances);
}

// On the CPU they stay hidden, so casts and rays pass them by. Only the GPU's rows show them.
static bool add_instances(scene *world, const particle_emitter *own, uint32_t count, index_list *instances,
                          ql_error *error)
{
    uint32_t material = own->assets.material;
    if (material == NO_INDEX)
        material = library_plain_material(world->assets, error);
    if (material == NO_INDEX || !(ARRAY_RESERVE(*instances, count) || fail_memory(error)))
        return false;

    const instance_source source = {
        own->assets.mesh,
        {material, INSTANCE_HIDDEN | INSTANCE_SHEDS_WEATHER | (own->desc.no_shadow ? 0 : INSTANCE_CASTS_SHADOW)},
        .world_from_mesh = mount_locate(world, &own->held).world_from_own};
    scene_begin_change(world);
    for (; instances->count < count; instances->count++) {
        instances->items[instances->count] = instance_add(world, &source, error);
        if (instances->items[instances->count] == NO_INDEX) {
            remove_instances(world, instances);
            return false;
        }
    }
    return true;
}

static bool check_room(const gpu_emitter *row, uint32_t other_pieces, ql_error *error)
{
    if (row->kind == KIND_MESH && row->capacity > MOST_MESH_PARTICLES)
        return fail(error, QL_ERROR_LIMIT, "an emitter may have at most %d meshes alive; lower its rate or its life",
                    MOST_MESH_PARTICLES);
    return (row->capacity <= MOST_PIECES && emitter_pieces(row) <= MOST_PIECES - other_pieces) ||
           fail(error, QL_ERROR_LIMIT,
                "a world may have at most %d particles alive, of which a trail counts for %u; lower the rate or the "
                "life",
                MOST_PIECES, TRAIL_KNOTS);
}

static bool shares_state(const particle_emitter *own, const gpu_emitter *row, const particle_emitter *other,
                         const gpu_emitter *other_row)
{
    return row->capacity == other_row->capacity && row->burst == other_row->burst && row->kind == other_row->kind &&
           row->interval_s == other_row->interval_s && row->seed == other_row->seed &&
           row->life_s == other_row->life_s && row->life_variation == other_row->life_variation &&
           row->trail_steps == other_row->trail_steps && own->desc.local == other->desc.local &&
           own->desc.start_s == other->desc.start_s && own->desc.duration_s == other->desc.duration_s &&
           own->desc.no_shadow == other->desc.no_shadow && own->assets.mesh == other->assets.mesh &&
           own->assets.material == other->assets.material;
}

static void release_state(scene *world, particle_emitter *own)
{
    remove_instances(world, &own->instances);
    gpu_buffer_destroy(world->assets->device, &own->state);
}

bool emitters_change(emitter_set *set, scene *world, uint32_t index, const ql_emitter_desc *desc,
                     const emitter_assets *assets, ql_error *error)
{
    particle_emitter *own = emitter_at(set, index);
    const gpu_emitter row = emitter_describe(desc, assets, world->assets);
    uint32_t other_pieces = set->piece_count - emitter_pieces(emitter_row(set, index));
    if (!check_room(&row, other_pieces, error))
        return false;

    particle_emitter changed = *own;
    changed.desc = *desc;
    changed.assets = *assets;
    changed.held = (mount){desc->parent, affine_from_transform(&desc->transform)};
    if (!shares_state(&changed, &row, own, emitter_row(set, index))) {
        changed.instances = (index_list){0};
        changed.state = (gpu_buffer){0};
        changed.has_state = changed.is_awake = false;
        if (row.kind == KIND_MESH && !add_instances(world, &changed, row.capacity, &changed.instances, error))
            return false;
        release_state(world, own);
    }

    retain_assets(world->assets, assets);
    release_assets(world->assets, &own->assets);
    *own = changed;
    *(gpu_emitter *)table_edit(&set->rows, index) = row;
    set->piece_count = other_pieces + emitter_pieces(&row);
    return true;
}

uint32_t emitters_add(emitter_set *set, scene *world, const ql_emitter_desc *desc, const emitter_assets *assets,
                      ql_error *error)
{
    if (set->items.slots.count - set->items.free_slots.count >= MOST_EMITTERS) {
        fail(error, QL_ERROR_LIMIT, "a world holds at most %d emitters", MOST_EMITTERS);
        return NO_INDEX;
    }

    set->items.item_size = sizeof(particle_emitter);
    set->rows.row_size = sizeof(gpu_emitter);
    uint32_t index = pool_add_with_row(&set->items, &set->rows, error);
    if (index == NO_INDEX)
        return NO_INDEX;

    *(gpu_emitter *)table_edit(&set->rows, index) = (gpu_emitter){0};
    *emitter_at(set, index) = (particle_emitter){
        .assets = {NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX}, .made_s = world->time_s, .stopped_s = INFINITY, .flow = 1};
    if (emitters_change(set, world, index, desc, assets, error))
        return index;
    pool_release(&set->items, index);
    return NO_INDEX;
}

void emitters_remove(emitter_set *set, scene *world, uint32_t index)
{
    release_state(world, emitter_at(set, index));
    release_assets(world->assets, &emitter_at(set, index)->assets);
    set->piece_count -= emitter_pieces(emitter_row(set, index));
    pool_release(&set->items, index);
}

void emitters_free(emitter_set *set, scene *world)
{
    for (uint32_t i = 0; i < set->items.slots.count; i++)
        if (pool_is_live(&set->items, i))
            emitters_remove(set, world, i);
    pool_free(&set->items);
    table_free(&set->rows, world->assets->device);
}

double emitter_end_s(const particle_emitter *own)
{
    if (isinf(emitter_interval_s(&own->desc)))
        return MIN(FLT_MIN, own->stopped_s);
    return MIN(own->desc.duration_s > 0 ? own->desc.duration_s : INFINITY, own->stopped_s);
}
