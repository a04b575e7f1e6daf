#include "scene/models.h"

enum {
    LEAST_TEXTURE_SIDE = 64
};

static void copy_triangles(void *context, uint32_t index)
{
    model_arrival *arrival = context;
    bvh_create(&arrival->model.asset.meshes[index], &arrival->triangles.items[index]);
}

bool arrival_prepare(model_arrival *arrival, jobs *workers, ql_error *error)
{
    uint32_t count = arrival->model.asset.info.mesh_count;
    if (!ARRAY_RESERVE(arrival->triangles, count))
        return fail_memory(error);

    arrival->triangles.count = count;
    jobs_for(workers, count, copy_triangles, arrival);
    for (uint32_t i = 0; i < count; i++)
        if (!arrival->triangles.items[i].full.words)
            return fail_memory(error);
    return true;
}

static uint64_t bytes_within(const asset_model *asset, uint32_t most_side)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < asset->info.mesh_count; i++)
        bytes += mesh_bytes(&asset->meshes[i]);
    for (uint32_t i = 0; i < asset->info.texture_count; i++)
        bytes += texture_within(&asset->textures[i], most_side).size;
    return bytes;
}

bool arrival_fit(library *assets, model_arrival *arrival, uint64_t room_bytes, ql_error *error)
{
    const asset_model *asset = &arrival->model.asset;
    uint32_t side = TEXTURE_MAX_SIZE;
    while (side > LEAST_TEXTURE_SIDE && bytes_within(asset, side) > room_bytes)
        side /= 2;

    uint64_t bytes = bytes_within(asset, side);
    if (bytes > room_bytes)
        return fail(error, QL_ERROR_MEMORY,
                    "needs at least %.2f MB, and %.2f are left of the budget for models; destroy some, or raise "
                    "model_budget_mb",
                    (double)bytes / (1 << 20), (double)room_bytes / (1 << 20));

    arrival->most_texture_side = side;
    arrival->model.bytes = bytes;
    arrival->model.is_loaded = true;
    assets->model_bytes += bytes;
    gpu_shipment_begin(assets->device, &arrival->shipment);
    return true;
}

static asset_texture fitted_texture(const model_arrival *arrival, uint32_t index)
{
    return texture_within(&arrival->model.asset.textures[index], arrival->most_texture_side);
}

void arrival_allocate(const gpu *device, model_arrival *arrival)
{
    const asset_model *asset = &arrival->model.asset;
    for (uint32_t i = 0; i < asset->info.texture_count; i++) {
        asset_texture texture = fitted_texture(arrival, i);
        gpu_bitmap_desc desc = texture_bitmap_desc(&texture);
        gpu_shipment_expect(device, &arrival->shipment, GPU_MEMORY_BITMAPS, gpu_bitmap_bytes(device, &desc));
    }
    for (uint32_t i = 0; i < asset->info.mesh_count; i++)
        gpu_shipment_expect(device, &arrival->shipment, GPU_MEMORY_DEVICE, mesh_buffer_bytes(&asset->meshes[i]));
}

static bool keep(index_list *kept, uint32_t index)
{
    return index != NO_INDEX && ARRAY_PUSH(*kept, index);
}

// Makes the next texture, material or mesh. Its data waits in the shipment.
static bool add_next(library *assets, model_arrival *arrival, int64_t *allowance_bytes, ql_error *error)
{
    library_model *model = &arrival->model;
    const asset_model *asset = &model->asset;
    if (model->textures.count < asset->info.texture_count) {
        asset_texture texture = fitted_texture(arrival, model->textures.count);
        *allowance_bytes -= TEXTURE_EFFORT_BYTES;
        return keep(&model->textures, library_add_texture(assets, &texture, error));
    }
    if (model->materials.count < asset->info.material_count) {
        uint32_t next = model->materials.count;
        *allowance_bytes -= MATERIAL_EFFORT_BYTES;
        return keep(&model->materials,
                    library_add_material(assets, &asset->materials[next], model->textures.items, next + 1, error));
    }
    uint32_t next = model->meshes.count;
    *allowance_bytes -= MESH_EFFORT_BYTES;
    return keep(&model->meshes,
                library_adopt_mesh(assets, &asset->meshes[next], &arrival->triangles.items[next], error));
}

bool arrival_is_uploaded(const model_arrival *arrival)
{
    const library_model *model = &arrival->model;
    const ql_model_info *info = &model->asset.info;
    return model->textures.count == info->texture_count && model->materials.count == info->material_count &&
           model->meshes.count == info->mesh_count && arrival->shipment.parcels.count == 0;
}

bool arrival_upload(library *assets, model_arrival *arrival, int64_t *allowance_bytes, uint64_t *sent_bytes,
                    ql_error *error)
{
    library_model *model = &arrival->model;
    const ql_model_info *info = &model->asset.info;
    bool is_sound =
        (ARRAY_RESERVE(model->textures, info->texture_count) && ARRAY_RESERVE(model->materials, info->material_count) &&
         ARRAY_RESERVE(model->meshes, info->mesh_count)) ||
        fail_memory(error);

    gpu_shipment_open(assets->device, &arrival->shipment);
    while (is_sound && *allowance_bytes > 0 && !arrival_is_uploaded(arrival)) {
        if (arrival->shipment.parcels.count == 0) {
            is_sound = add_next(assets, arrival, allowance_bytes, error);
        } else {
            uint64_t sent = gpu_shipment_send(assets->device, &arrival->shipment, (uint64_t)*allowance_bytes);
            *allowance_bytes -= (int64_t)sent;
            *sent_bytes += sent;
            is_sound = gpu_check(assets->device, error);
        }
    }
    gpu_shipment_open(assets->device, NULL);
    return is_sound;
}

void arrival_swap(library *assets, model_arrival *arrival, uint32_t index)
{
    library_model old = *library_model_at(assets, index);
    *library_model_at(assets, index) = arrival->model;
    library_model_at(assets, index)->origin = old.origin;
    library_model_at(assets, index)->pins = old.pins;
    library_model_at(assets, index)->is_streamed = old.is_streamed;
    arrival->model = old;
}

static void release_each(library *assets, index_list *held, void (*release)(library *, uint32_t))
{
    for (uint32_t i = 0; i < held->count; i++)
        release(assets, held->items[i]);
    ARRAY_FREE(*held);
}

static void release_contents(library *assets, library_model *model)
{
    release_each(assets, &model->meshes, library_release_mesh);
    release_each(assets, &model->materials, library_release_material);
    release_each(assets, &model->textures, library_release_texture);
    assets->model_bytes -= model->bytes;
    model->bytes = 0;
}

void arrival_release(library *assets, model_arrival *arrival)
{
    release_contents(assets, &arrival->model);
}

void arrival_free(const gpu *device, model_arrival *arrival, asset_model *installed)
{
    if (installed)
        model_free_bulk(installed);
    for (uint32_t i = 0; i < arrival->triangles.count; i++)
        bvh_free(&arrival->triangles.items[i]);
    ARRAY_FREE(arrival->triangles);
    model_free(&arrival->model.asset);
    gpu_shipment_free(device, &arrival->shipment);
}

uint32_t library_add_model(library *assets, ql_error *error)
{
    library_model *model = memory_zeroed(1, sizeof *model);
    uint32_t index = model ? pool_add(&assets->models) : NO_INDEX;
    if (index == NO_INDEX) {
        memory_free(model);
        fail_memory(error);
        return NO_INDEX;
    }

    model->asset.info.bounds = bounds_empty();
    model->asset.info.extras = "";
    *(library_model **)pool_at(&assets->models, index) = model;
    return index;
}

void library_pin_model(library *assets, uint32_t index, int change)
{
    library_model_at(assets, index)->pins += (uint32_t)change;
    assets->has_new_pins = true;
}

void library_release_model(library *assets, uint32_t index)
{
    if (!pool_release(&assets->models, index))
        return;

    library_model *model = library_model_at(assets, index);
    release_contents(assets, model);
    model_free(&model->asset);
    memory_free(model->origin);
    memory_free(model);
}
