// The memory of shadow maps, and what has happened to each since it was last planned.
#include "features/shadows/maps.h"

#include <xxhash.h>

uint32_t cascade_size(const shadows_settings *settings, uint2 view_size)
{
    uint32_t fitting = CLAMP(4 * MAX(view_size.x, view_size.y), 512, 2048);
    return power_of_two_from(settings->resolution > 0 ? MAX(settings->resolution, 64)
                                                      : (uint32_t)(settings->detail * (float)fitting));
}

uint32_t atlas_size(const shadows_settings *settings, uint2 view_size)
{
    uint32_t wanted =
        settings->atlas_size > 0 ? settings->atlas_size : MIN(2 * cascade_size(settings, view_size), 8192);
    return power_of_two_from(MAX(wanted, 256));
}

static gpu_image keep_image(map_batch *batch, const char *name, gpu_bitmap_desc desc, gpu_bitmap **kept, bool *fresh)
{
    graph_image image = graph_history(batch->frame, name, desc, kept, fresh);
    batch->images[batch->image_count++] = image;
    return graph_slot(image);
}

gpu_shadow_map maps_open(map_batch *batch, map_store *store, uint3 size, uint32_t map_count, const char *name)
{
    gpu *device = graph_device(batch->frame);
    const scene *world = batch->job->world;
    gpu_bitmap_desc desc = {GPU_R32UI, .size = size};
    gpu_shadow_map map = {.size = size.x, .image_size = size.x, .backing = NO_IMAGE, .moments = NO_IMAGE};
    bool is_lost;
    map.depth = keep_image(batch, name, desc, &store->depth, &is_lost);

    // Once made, the backing image stays, since tiles rely on it.
    if (store->backing || world->casters.restless.count > 0 || world->census.deformed > 0)
        map.backing = keep_image(batch, "shadow_backing", desc, &store->backing, NULL);

    if (batch->job->settings->filter == FILTER_VARIANCE) {
        desc = (gpu_bitmap_desc){GPU_RG32UI, .size = {size.x / 2, size.y / 2, size.z}};
        map.moments = keep_image(batch, "shadow_moments", desc, &store->moments, NULL);
    } else {
        gpu_bitmap_destroy(device, store->moments);
        store->moments = NULL;
    }

    uint64_t bytes = map_count * sizeof(map_tiles);
    if (store->tiles.size < bytes) {
        is_lost = true;
        gpu_buffer_destroy(device, &store->tiles);
        void *zeros = graph_scratch(batch->frame, 1, bytes);
        if (!zeros || !gpu_buffer_create(device, GPU_MEMORY_DEVICE, bytes, &store->tiles) ||
            !gpu_upload(device, &store->tiles, 0, zeros, bytes))
            graph_fail(batch->frame, QL_ERROR_MEMORY, "the device has no memory for a view's shadows");
    }
    store->generation += is_lost;
    map.tiles = store->tiles.address;
    return map;
}

void maps_free(map_store *store, gpu *device)
{
    gpu_bitmap_destroy(device, store->depth);
    gpu_bitmap_destroy(device, store->backing);
    gpu_bitmap_destroy(device, store->moments);
    gpu_buffer_destroy(device, &store->tiles);
    *store = (map_store){.generation = store->generation};
}

static map_plan plan_for(const map_batch *batch, const map_request *request, uint64_t key)
{
    const map_record *record = request->record;
    const caster_log *log = &batch->job->world->casters;
    int64_t across = request->place[0] - record->place[0];
    int64_t down = request->place[1] - record->place[1];
    uint32_t flags = request->is_sparse ? 0 : PLAN_NEEDS_ALL;
    if (key != record->key || record->is_fleeting || !casters_remember(log, record->changes_seen) ||
        MAX(llabs(across), llabs(down)) >= MAP_MOST_TILES)
        return (map_plan){.flags = flags | PLAN_IS_NEW};

    bool has_moved = record->epoch != batch->epoch + request->finer && !request->is_frozen;
    flags |= has_moved || request->reach_m > record->reach_m ? PLAN_HAS_MOVED : 0;
    return (map_plan){
        {(int32_t)across, (int32_t)down}, flags, .change_count = (uint32_t)(log->change_count - record->changes_seen)};
}

void maps_add(map_batch *batch, const map_request *request)
{
    const shadows_job *job = batch->job;
    gpu_shadow_map map = request->map;
    const uint64_t inputs[] = {
        request->key, request->store->generation,        job->generation,     job->settings->filter,
        map.size,     (uint64_t)(job->error_px * 65536), batch->hidden_layers};
    uint64_t key = XXH3_64bits(inputs, sizeof inputs);
    map_plan plan = plan_for(batch, request, key);
    map_record *record = request->record;
    if (record->is_whole && plan.flags == PLAN_NEEDS_ALL && plan.change_count == 0)
        return;

    // A light that has just moved will likely move again, and so gains nothing from a backing image.
    bool is_new = (plan.flags & PLAN_IS_NEW) != 0;
    map.backing = is_new ? NO_IMAGE : map.backing;
    bool is_fleeting = request->shape->orthographic && key != record->key && record->was_new && !job->is_still;
    plan.still_reach_m = is_fleeting ? request->reach_m : FLT_MAX;
    plan.restless_reach_m = request->reach_m;
    gpu_view view = view_projection(request->shape, GLMS_VEC2_ZERO);
    view.hidden_layers = batch->hidden_layers;
    if (!ARRAY_PUSH(batch->views, view) || !ARRAY_PUSH(batch->maps, map) || !ARRAY_PUSH(batch->plans, plan)) {
        graph_fail(batch->frame, QL_ERROR_MEMORY, "out of memory");
        return;
    }

    uint32_t across = MAX(map.size >> map.tile_shift, 1);
    batch->tile_count += across * across;
    batch->most_changes = MAX(batch->most_changes, plan.change_count);
    *record = (map_record){key,
                           request->is_frozen && !is_new ? record->epoch : batch->epoch + request->finer,
                           job->world->casters.change_count,
                           {request->place[0], request->place[1]},
                           request->reach_m,
                           !request->is_sparse,
                           key != record->key,
                           is_fleeting};
}
