// Files streamed objects, and wakes and rests them.
#include "frame/stream/streamed.h"

enum {
    REGION_M = 128,

    // What is far away is woken and rested at an eighth of the pace, so that a flight has no slow frames; unless so
    // many objects wait that it would fall behind.
    FAR_COST = 8,
    BACKLOG = 16384,
    FEW_UNFILED = 1024,
};

static void list_unsettled(region_set *regions, uint32_t index)
{
    object_region *region = region_at(regions, index);
    if (!region->is_listed)
        regions->unsettled.items[regions->unsettled.count++] = (listed_region){index, region->px};
    regions->is_sorted &= region->is_listed;
    region->is_listed = true;
}

static void swap_members(region_set *regions, object_region *region, uint32_t first, uint32_t second)
{
    uint32_t *members = region->members.items;
    uint32_t kept = members[first];
    members[first] = members[second];
    members[second] = kept;
    regions->places.items[members[first]].place = first;
    regions->places.items[kept].place = second;
}

static void leave_region(region_set *regions, uint32_t object)
{
    region_place *own = &regions->places.items[object];
    if (own->region_number == 0)
        return;

    object_region *region = region_at(regions, own->region_number - 1);
    if (own->place < region->awake_count)
        swap_members(regions, region, own->place, --region->awake_count);
    swap_members(regions, region, own->place, --region->members.count);
    list_unsettled(regions, own->region_number - 1);
    own->region_number = 0;
}

static uint32_t add_region(ql_world *world, uint64_t key, uint32_t model)
{
    region_set *regions = &world->regions;
    regions->items.item_size = sizeof(object_region);
    uint32_t index =
        ARRAY_RESERVE(regions->unsettled, regions->items.slots.count + 1) ? pool_add(&regions->items) : NO_INDEX;
    if (index == NO_INDEX)
        return NO_INDEX;
    if (!map_set(&regions->by_key, key, index)) {
        pool_release(&regions->items, index);
        return NO_INDEX;
    }

    *region_at(regions, index) = (object_region){bounds_empty(), .model = model, .notice = NO_INDEX, .key = key};
    pool_retain(&world->renderer->assets.models, model);
    return index;
}

static void remove_region(ql_world *world, uint32_t index)
{
    object_region *region = region_at(&world->regions, index);
    news_withdraw(&world->contents.news, region->notice);
    map_remove(&world->regions.by_key, region->key);
    library_release_model(&world->renderer->assets, region->model);
    ARRAY_FREE(region->members);
    pool_release(&world->regions.items, index);
    world->renderer->streams.has_moved = world->renderer->streams.has_orphans = true;
}

// One that is awake stays so until its new region has been looked at.
static bool join_region(ql_world *world, uint32_t index, uint32_t object)
{
    region_set *regions = &world->regions;
    object_region *region = region_at(regions, index);
    bool is_awake = !object_at(&world->contents, object)->is_dormant;
    region->is_needed |= is_awake && region->members.count == 0;
    list_unsettled(regions, index);
    if (!ARRAY_PUSH(region->members, object))
        return false;

    regions->places.items[object] = (region_place){index + 1, region->members.count - 1};
    if (is_awake)
        swap_members(regions, region, region->members.count - 1, region->awake_count++);
    return true;
}

// The slot may hold another object than the one that was filed.
static bool refile(ql_world *world, uint32_t index)
{
    region_set *regions = &world->regions;
    scene_object *object = object_at(&world->contents, index);
    bool is_live = pool_is_live(&world->contents.objects, index);
    const streamed_model *model = is_live ? streamed_model_at(world->renderer, object->model) : NULL;
    object->is_unfiled = false;
    world->renderer->streams.has_orphans |= !model || object->is_dormant;
    if (!ARRAY_RESERVE(regions->places, index + 1))
        return false;
    if (!model) {
        leave_region(regions, index);
        return true;
    }

    affine placement = object_placement(&world->contents, index);
    ql_point middle = affine_apply(&placement, model->anchor);
    const double cube[] = {floor(middle.x / REGION_M) + 0.0, floor(middle.y / REGION_M) + 0.0,
                           floor(middle.z / REGION_M) + 0.0, object->model};
    uint64_t key = XXH3_64bits(cube, sizeof cube);
    uint32_t found = map_find(&regions->by_key, key);
    found = found == NO_INDEX ? add_region(world, key, object->model) : found;
    if (found == NO_INDEX)
        return false;

    object_region *region = region_at(regions, found);
    region_place old = regions->places.items[index];
    bounds_add(&region->middles, &(ql_bounds){middle, middle});
    region->scale = MAX(region->scale, affine_largest_scale(&placement));
    world->renderer->streams.has_moved = true;
    if (old.region_number == found + 1 && !(object->is_dormant && old.place < region->awake_count))
        return true;

    leave_region(regions, index);
    if (!join_region(world, found, index))
        return false;

    // What the host puts near a camera must not wait for a sweep.
    if (!region->is_needed && (region->members.count == 1 || world->contents.unfiled.count < FEW_UNFILED))
        region_look_at(world, found, false);
    world->renderer->streams.is_stale |= region->is_needed && model->px < region->px;
    return true;
}

void regions_refile(ql_world *world, int64_t most)
{
    scene *contents = &world->contents;
    scene_apply_moves(contents);
    for (; most > 0 && contents->unfiled.count > 0; most--)
        contents->lacks_memory |= !refile(world, contents->unfiled.items[--contents->unfiled.count]);
}

static ql_bounds region_bounds(const object_region *region, const streamed_model *model)
{
    double reach_m = (model->radius + model->offset) * region->scale;
    return (ql_bounds){point_add_scaled(region->middles.min, GLMS_VEC3_ONE, -reach_m),
                       point_add_scaled(region->middles.max, GLMS_VEC3_ONE, reach_m)};
}

// What a region should be now.
typedef struct region_wish {
    bool is_awake;
    bool is_posted, has_failed;
} region_wish;

// A model of many meshes shows each as it comes, and the host hears of it when all that are needed have.
static region_wish wish_of(const object_region *region, const streamed_model *model)
{
    const stream_piece *pieces = model->stock.pieces;
    if (!region->is_needed || region->members.count == 0)
        return (region_wish){0};

    bool is_awake = pieces && (model->stock.is_split || pieces->level == pieces->top_level || model->light_radius > 0);
    bool is_complete = is_awake && model->is_needed && !model->lacks_meshes;
    bool was_loaded = region->notice != NO_INDEX && !region->has_failed;
    bool is_loaded = is_complete || (is_awake && was_loaded);
    return (region_wish){is_awake, is_loaded || model->has_failed, !is_loaded && model->has_failed};
}

void region_set_needed(ql_world *world, uint32_t index, bool is_needed)
{
    object_region *region = region_at(&world->regions, index);
    region->is_needed = is_needed;
    region_wish wish = wish_of(region, streamed_model_at(world->renderer, region->model));
    if (region->awake_count != (wish.is_awake ? region->members.count : 0) ||
        wish.is_posted != (region->notice != NO_INDEX) || (wish.is_posted && wish.has_failed != region->has_failed))
        list_unsettled(&world->regions, index);
}

static void announce(ql_world *world, uint32_t index, region_wish wish)
{
    object_region *region = region_at(&world->regions, index);
    if (!wish.is_posted || wish.has_failed != region->has_failed) {
        news_withdraw(&world->contents.news, region->notice);
        region->notice = NO_INDEX;
    }
    if (!wish.is_posted || region->notice != NO_INDEX)
        return;

    ql_region_event event = {wish.has_failed ? QL_REGION_FAILED : QL_REGION_LOADED, QL_REGION_OBJECTS,
                             .bounds = region_bounds(region, streamed_model_at(world->renderer, region->model)),
                             .model.id = pool_id(&world->renderer->assets.models, region->model)};
    region->notice = news_post(&world->contents.news, event, index);
    region->has_failed = wish.has_failed;
}

// One that has changed since it was filed is passed over, and is put right when it is filed again.
static void set_awake(ql_world *world, const object_region *region, uint32_t index, bool is_awake)
{
    scene *contents = &world->contents;
    ql_error error;
    if (!pool_is_live(&contents->objects, index) || object_at(contents, index)->model != region->model)
        return;

    if (!is_awake)
        scene_rest_object(contents, index);
    else if (!scene_wake_object(contents, index, &error))
        log_message(&world->renderer->log, QL_LOG_ERROR, "a streamed object is left out: %s", error.message);
}

// False if the allowance ran out first.
static bool settle(ql_world *world, uint32_t index, bool has_backlog, int64_t *allowance)
{
    object_region *region = region_at(&world->regions, index);
    region_wish wish = wish_of(region, streamed_model_at(world->renderer, region->model));
    int64_t cost = 1 + library_model_at(&world->renderer->assets, region->model)->asset.info.instance_count;
    cost *= region->px < STREAM_FAR_PX && !has_backlog ? FAR_COST : 1;
    uint32_t goal = wish.is_awake ? region->members.count : 0;
    for (; *allowance > 0 && region->awake_count < goal; *allowance -= cost)
        set_awake(world, region, region->members.items[region->awake_count++], true);
    for (; *allowance > 0 && region->awake_count > goal; *allowance -= cost)
        set_awake(world, region, region->members.items[--region->awake_count], false);

    if (!wish.is_awake || region->awake_count == goal)
        announce(world, index, wish);
    return region->awake_count == goal;
}

static int compare_largest_first(const void *first, const void *second)
{
    const listed_region *a = first;
    const listed_region *b = second;
    return a->px != b->px ? (a->px < b->px) - (a->px > b->px) : (a->index > b->index) - (a->index < b->index);
}

bool regions_settle(ql_world *world, int64_t *allowance)
{
    region_set *regions = &world->regions;
    listed_region *listed = regions->unsettled.items;
    for (uint32_t i = 0; !regions->is_sorted && i < regions->unsettled.count; i++)
        listed[i].px = region_at(regions, listed[i].index)->px;
    if (!regions->is_sorted && regions->unsettled.count > 1)
        qsort(listed, regions->unsettled.count, sizeof *listed, compare_largest_first);
    regions->is_sorted = true;

    uint32_t waiting = 0;
    for (uint32_t i = 0; i < regions->unsettled.count && waiting < BACKLOG; i++)
        waiting += region_at(regions, listed[i].index)->members.count;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < regions->unsettled.count; i++) {
        uint32_t index = listed[i].index;
        if (*allowance <= 0 || !settle(world, index, waiting >= BACKLOG, allowance))
            listed[kept++] = listed[i];
        else if (region_at(regions, index)->members.count == 0)
            remove_region(world, index);
        else
            region_at(regions, index)->is_listed = false;
    }
    regions->unsettled.count = kept;
    return kept > 0;
}

void regions_unfile_model(ql_world *world, uint32_t model)
{
    const region_set *regions = &world->regions;
    for (uint32_t index = 0; index < regions->items.slots.count; index++) {
        const object_region *region = region_at(regions, index);
        for (uint32_t i = 0; region->model == model && i < region->members.count; i++)
            scene_note_streamed(&world->contents, region->members.items[i]);
    }
}

void streamed_regions_free(ql_world *world)
{
    region_set *regions = &world->regions;
    for (uint32_t index = 0; index < regions->items.slots.count; index++)
        if (pool_is_live(&regions->items, index))
            remove_region(world, index);

    pool_free(&regions->items);
    map_free(&regions->by_key);
    ARRAY_FREE(regions->places);
    ARRAY_FREE(regions->unsettled);
    ARRAY_FREE(regions->seen.eyes);
}
