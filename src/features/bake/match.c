#include "features/bake/match.h"

#include "base/map.h"
#include "features/bake/bake_shared.h"

static void list_ids(const pool *items, uint64_t *ids)
{
    for (uint32_t i = 0; i < items->slots.count; i++)
        ids[i] = pool_is_live(items, i) ? pool_id(items, i) : 0;
}

bool contents_expect(expected_contents *expected, const scene *world)
{
    expected->objects.count = expected->lights.count = 0;
    if (!ARRAY_RESERVE(expected->objects, world->objects.slots.count) ||
        !ARRAY_RESERVE(expected->lights, world->lights.slots.count))
        return false;

    expected->objects.count = world->objects.slots.count;
    expected->lights.count = world->lights.slots.count;
    list_ids(&world->objects, expected->objects.items);
    list_ids(&world->lights, expected->lights.items);
    return true;
}

void contents_forget(expected_contents *expected)
{
    ARRAY_FREE(expected->objects);
    ARRAY_FREE(expected->lights);
}

static bool expects_object(const expected_contents *expected, const scene *world, uint32_t object)
{
    return object < expected->objects.count && pool_is_live(&world->objects, object) &&
           expected->objects.items[object] == pool_id(&world->objects, object);
}

static bool object_is_absent(const scene *world, uint32_t index)
{
    const scene_object *object = object_at(world, index);
    return object->is_dormant || (object->model != NO_INDEX && !object_model(world, object)->is_loaded);
}

// Its material may change as a lamp may flicker, with no loss of its lightmap.
static bool still_holds(const matched_instance *held, const bake_index *index, const scene *world, uint32_t instance)
{
    if (!instance_is_still(world, instance, index->head.layers) ||
        pool_id(&world->objects, instance_at(world, instance)->object_number - 1) != held->object)
        return false;

    const baked_part *part = &index->parts.items[held->part - 1];
    baked_part now = part_outline(world, instance);
    return now.place == part->place && now.shape == part->shape;
}

static bool release(part_match *match, const bake_index *index, const scene *world, uint32_t instance)
{
    matched_instance *held = &match->instances.items[instance];
    held->is_stranger = false;
    if (held->part == 0 || still_holds(held, index, world, instance))
        return true;

    uint32_t part = held->part - 1;
    uint32_t object = pool_find(&world->objects, held->object);
    bool has_streamed_out =
        object != NO_INDEX && (object_is_absent(world, object) || instance_is_awaited(world, instance));
    held->part = 0;
    match->is_held.items[part] = false;
    match->mapped_count -= index->parts.items[part].level < BAKE_LEVELS;
    *(instance_lightmap *)table_edit(&match->rows, instance) = (instance_lightmap){0};
    return has_streamed_out || ARRAY_PUSH(match->lost_parts, part);
}

static uint32_t find_free_part(const part_match *match, const bake_index *index, const baked_part *wanted)
{
    uint32_t low = 0;
    for (uint32_t high = index->parts.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (parts_compare(&index->parts.items[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < index->parts.count && parts_compare(&index->parts.items[low], wanted) == 0; low++)
        if (!match->is_held.items[low])
            return low;
    return NO_INDEX;
}

static bool bind(part_match *match, const bake_index *index, const scene *world, expected_contents *expected,
                 uint32_t instance)
{
    matched_instance *held = &match->instances.items[instance];
    const gpu_instance *row = instance_at(world, instance);
    if (held->part > 0 || instance_is_awaited(world, instance) ||
        !instance_is_still(world, instance, index->head.layers))
        return true;

    uint32_t object = row->object_number - 1;
    bool is_restless = row->placement.flags & INSTANCE_RESTLESS;
    if (is_restless && expects_object(expected, world, object))
        expected->objects.items[object] = 0;
    if (is_restless && match->has_begun && match->lost_parts.count == 0)
        return true;

    baked_part wanted = part_describe(world, instance);
    uint32_t found = find_free_part(match, index, &wanted);
    if (found == NO_INDEX) {
        held->is_stranger = expects_object(expected, world, object);
        return !held->is_stranger || ARRAY_PUSH(match->strangers, instance);
    }

    const baked_part *part = &index->parts.items[found];
    *held = (matched_instance){pool_id(&world->objects, object), found + 1, false};
    match->is_held.items[found] = true;
    match->has_own_uvs |= part->uv_scale > 0;
    match->mapped_count += part->level < BAKE_LEVELS;
    *(instance_lightmap *)table_edit(&match->rows, instance) = (instance_lightmap){
        part->level < BAKE_LEVELS ? found << LIGHTMAP_PART_SHIFT | (part->level + 1) : 0, part->uv_scale};
    return true;
}

static bool note_absent(index_map *absent, const scene *world, uint32_t object)
{
    affine placement = object_placement(world, object);
    return map_set(absent, place_key(&placement), 0);
}

// A part is not lost if an object in its object's place has yet to be streamed in.
static bool list_lost(part_match *match, const bake_index *index, const scene *world)
{
    index_map absent = {0};
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < world->objects.slots.count; i++)
        if (pool_is_live(&world->objects, i) && object_is_absent(world, i))
            has_memory = note_absent(&absent, world, i);
    for (uint32_t i = 0; has_memory && i < world->instance_table.count; i++)
        if (instance_is_awaited(world, i))
            has_memory = note_absent(&absent, world, instance_at(world, i)->object_number - 1);

    for (uint32_t i = 0; has_memory && i < index->parts.count; i++)
        if (!match->is_held.items[i] && map_find(&absent, index->parts.items[i].object) == NO_INDEX)
            has_memory = ARRAY_PUSH(match->lost_parts, i);
    map_free(&absent);
    return has_memory;
}

bool match_update(part_match *match, const bake_index *index, const scene *world, expected_contents *expected)
{
    const table *instances = &world->instance_table;
    match->rows.row_size = sizeof(instance_lightmap);
    bool has_memory = ARRAY_RESERVE(match->instances, instances->count) &&
                      ARRAY_RESERVE(match->is_held, index->parts.count) && table_extend(&match->rows, instances->count);
    uint32_t count = match->has_begun ? instances->changed.count : instances->count;
    for (uint32_t i = 0; has_memory && match->has_begun && i < count; i++)
        has_memory = release(match, index, world, instances->changed.items[i]);
    for (uint32_t i = match->strangers.count; i-- > 0;)
        if (!match->instances.items[match->strangers.items[i]].is_stranger)
            ARRAY_SWAP_REMOVE(match->strangers, i);

    for (uint32_t i = 0; has_memory && i < count; i++)
        has_memory = bind(match, index, world, expected, match->has_begun ? instances->changed.items[i] : i);
    for (uint32_t i = match->lost_parts.count; i-- > 0;)
        if (match->is_held.items[match->lost_parts.items[i]])
            ARRAY_SWAP_REMOVE(match->lost_parts, i);

    has_memory = has_memory && (match->has_begun || list_lost(match, index, world));
    if (!match->has_begun)
        match->has_its_terrain = terrain_key(world, index) == index->head.terrain_key;
    match->has_begun = true;
    return has_memory;
}

void match_free(part_match *match, gpu *device)
{
    ARRAY_FREE(match->instances);
    ARRAY_FREE(match->is_held);
    ARRAY_FREE(match->lost_parts);
    ARRAY_FREE(match->strangers);
    table_free(&match->rows, device);
    *match = (part_match){0};
}

static bool fail_at(ql_error *error, const char *what, ql_point place, const char *fault)
{
    return fail(error, QL_ERROR_FORMAT, "%s at %.2f, %.2f, %.2f %s", what, place.x, place.y, place.z, fault);
}

bool match_check(const part_match *match, const bake_index *index, const scene *world, ql_error *error)
{
    if (match->lost_parts.count > 0) {
        const baked_part *lost = &index->parts.items[match->lost_parts.items[0]];
        return fail_at(error, lost->name, lost->centre, "has moved, changed or gone");
    }
    if (match->strangers.count == 0)
        return match->has_its_terrain || fail(error, QL_ERROR_FORMAT, "the terrain has changed");

    baked_part stranger = part_describe(world, match->strangers.items[0]);
    return fail_at(error, stranger.name, stranger.centre, "is new, or has changed");
}

static bool lamp_was_baked(const bake_index *index, const scene *world, uint32_t light, ql_error *error)
{
    baked_lamp lamp;
    return !lamp_describe(world, light, &lamp) ||
           (index->lamps.count > 0 &&
            bsearch(&lamp, index->lamps.items, index->lamps.count, sizeof lamp, lamps_compare)) ||
           fail_at(error, "the lamp", lamp.position, "is new, or has changed");
}

static bool baked_lamps_shine(const bake_index *index, const scene *world, ql_error *error)
{
    index_map shining = {0};
    baked_lamp lamp;
    bool agrees = true;
    for (uint32_t i = 0; agrees && i < world->lights.slots.count; i++)
        agrees = !lamp_describe(world, i, &lamp) || map_set(&shining, lamp.key, 0) || fail_memory(error);
    for (uint32_t i = 0; agrees && i < index->lamps.count; i++)
        agrees = map_find(&shining, index->lamps.items[i].key) != NO_INDEX ||
                 fail_at(error, "the lamp", index->lamps.items[i].position, "has moved, changed or gone");
    map_free(&shining);
    return agrees;
}

// A lamp that is missed may be in a model that has yet to be streamed in.
bool lamps_check(const bake_index *index, const scene *world, const expected_contents *expected, ql_error *error)
{
    bool agrees = true;
    bool is_whole = true;
    for (uint32_t i = 0; agrees && i < expected->lights.count; i++)
        if (pool_find(&world->lights, expected->lights.items[i]) == i)
            agrees = lamp_was_baked(index, world, i, error);

    for (uint32_t i = 0; agrees && i < world->objects.slots.count; i++) {
        is_whole &= !pool_is_live(&world->objects, i) || !object_is_absent(world, i);
        uint32_t light = expects_object(expected, world, i) ? object_at(world, i)->first_light : NO_INDEX;
        for (; agrees && light != NO_INDEX; light = scene_light_at(world, light)->next)
            agrees = lamp_was_baked(index, world, light, error);
    }
    return agrees && (!is_whole || baked_lamps_shine(index, world, error));
}

static bool are_alike(float3 first, float3 second, float share)
{
    return glms_vec3_distance(first, second) <= share * glms_vec3_norm(first);
}

bool daylight_check(const baked_daylight *baked, const baked_daylight *now, ql_error *error)
{
    const float turn = 0.035f; // 2 degrees.
    const float share = 0.05f;
    if (!are_alike(baked->toward_sun, now->toward_sun, turn) || !are_alike(baked->sun_lux, now->sun_lux, share))
        return fail(error, QL_ERROR_FORMAT, "the sun has changed");
    return (baked->sky_kind == now->sky_kind && are_alike(baked->sky_scale, now->sky_scale, share) &&
            glms_vec2_distance(baked->sky_turn, now->sky_turn) <= turn &&
            fabsf(baked->cloud_cover - now->cloud_cover) <= share &&
            fabsf(baked->haze - now->haze) <= share * baked->haze) ||
           fail(error, QL_ERROR_FORMAT, "the sky has changed");
}
