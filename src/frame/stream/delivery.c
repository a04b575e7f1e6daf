// Brings pieces to the GPU, a few megabytes in each frame, and swaps them in under the instances that use them.
#include "frame/edits.h"
#include "frame/stream/streamed.h"

enum {
    DELIVERY_BYTES = 16 << 20, // Past this a delivery takes no more, so that the order of need is soon looked at again.
    FIRST_LEVEL = 3,           // Of the textures that come with their meshes.
};

typedef struct delivery_item {
    stream_piece *piece;
    uint32_t level;
    uint32_t index; // Of the mesh or the texture.
    float worth;
    mesh_bvh triangles;
    made_mesh mesh;
    gpu_bitmap *bitmap;
} delivery_item;

static asset_texture texture_of(const streamed_model *model, const delivery_item *item)
{
    return texture_within(&model->stock.bulk.textures[item->index], COARSEST_SIDE << item->level);
}

static void prepare(streamed_model *model, const gpu *device)
{
    piece_delivery *delivery = &model->delivery;
    for (delivery_item *item = delivery->items.items; item < delivery->items.items + delivery->items.count; item++) {
        if (item->piece->is_texture) {
            asset_texture texture = texture_of(model, item);
            gpu_bitmap_desc desc = texture_bitmap_desc(&texture);
            gpu_shipment_expect(device, &delivery->shipment, GPU_MEMORY_BITMAPS, gpu_bitmap_bytes(device, &desc));
        } else {
            const asset_mesh *mesh = &model->stock.bulk.meshes[item->index];
            delivery->lacks_memory |= !bvh_create(mesh, &item->triangles);
            gpu_shipment_expect(device, &delivery->shipment, GPU_MEMORY_DEVICE, mesh_buffer_bytes(mesh));
        }
    }
}

static void work(void *context, uint32_t index)
{
    (void)index;
    streamed_model *model = context;
    const gpu *device = model->load->renderer->device;
    if (model->delivery.phase == DELIVERY_PREPARING) {
        prepare(model, device);
    } else {
        gpu_shipment_free(device, &model->delivery.shipment);
        bulk_free(&model->delivery.spent);
    }
}

static jobs *workers_of(const streamed_model *model)
{
    return loader_workers(&model->load->renderer->loader);
}

static void start(streamed_model *model, delivery_phase phase)
{
    model->load->renderer->streams.has_work = true;
    model->delivery.phase = phase;
    model->delivery.job = (task){.function = work, .context = model, .count = 1};
    jobs_start(workers_of(model), &model->delivery.job);
}

// `change` may have wrapped round, to take away.
static void count_bytes(ql_renderer *renderer, uint64_t change)
{
    renderer->assets.model_bytes += change;
    renderer->streams.bytes += change;
}

static void set_level(streamed_model *model, stream_piece *piece, uint32_t level)
{
    ql_renderer *renderer = model->load->renderer;
    uint64_t change = piece->bytes[level] - piece->bytes[piece->level];
    count_bytes(renderer, change);
    library_model_at(&renderer->assets, model->load->model)->bytes += change;
    piece->level = level;
}

static int compare_worthiest_first(const void *first, const void *second)
{
    const delivery_item *a = first;
    const delivery_item *b = second;
    if (a->worth != b->worth)
        return (a->worth < b->worth) - (a->worth > b->worth);
    return a->piece != b->piece ? (a->piece > b->piece) - (a->piece < b->piece)
                                : (a->index > b->index) - (a->index < b->index);
}

static void list_due(streamed_model *model)
{
    piece_delivery *delivery = &model->delivery;
    for (stream_piece *piece = model->stock.pieces; piece < model->stock.pieces + model->stock.piece_count; piece++) {
        if (!piece_is_due(model->load->renderer, piece))
            continue;

        uint32_t level =
            piece->level == 0 && model->lacks_meshes ? MIN(piece->granted_level, FIRST_LEVEL) : piece->granted_level;
        float worth = level < piece->level ? INFINITY : piece->level == 0 ? piece->px : level_worth(piece, level);
        for (uint32_t i = 0; i < piece->count; i++)
            delivery->lacks_memory |=
                !ARRAY_PUSH(delivery->items, (delivery_item){piece, level, piece->first + i, .worth = worth});
    }
    if (delivery->items.count > 1)
        qsort(delivery->items.items, delivery->items.count, sizeof(delivery_item), compare_worthiest_first);
}

bool delivery_begin(streamed_model *model)
{
    ql_renderer *renderer = model->load->renderer;
    piece_delivery *delivery = &model->delivery;
    uint64_t budget = renderer->loader.budget_bytes ? renderer->loader.budget_bytes : UINT64_MAX;
    list_due(model);

    uint32_t kept = 0;
    bool is_taken = false;
    for (const delivery_item *item = delivery->items.items; item < delivery->items.items + delivery->items.count;
         item++) {
        if (item->index == item->piece->first) {
            // Where there is no room for the old beside the new, the old goes first.
            uint64_t bytes = item->piece->bytes[item->level];
            uint64_t total = renderer->assets.model_bytes + delivery->bytes + bytes;
            bool is_stuck =
                delivery->bytes == 0 && total > budget && renderer->streams.busy_count == 0 &&
                (item->level < item->piece->level || total - item->piece->bytes[item->piece->level] <= budget);
            if (is_stuck && item->piece->level > 0)
                piece_drop(model, item->piece);
            is_taken =
                delivery->bytes < DELIVERY_BYTES && renderer->assets.model_bytes + delivery->bytes + bytes <= budget;
            delivery->bytes += is_taken ? bytes : 0;
        }
        if (is_taken)
            delivery->items.items[kept++] = *item;
    }

    delivery->items.count = kept;
    if (kept == 0)
        return false;
    count_bytes(renderer, delivery->bytes);
    gpu_shipment_begin(renderer->device, &delivery->shipment);
    start(model, DELIVERY_PREPARING);
    return true;
}

static bool make_item(streamed_model *model, delivery_item *item, int64_t *allowance_bytes, ql_error *error)
{
    library *assets = &model->load->renderer->assets;
    *allowance_bytes -= item->piece->is_texture ? TEXTURE_EFFORT_BYTES : MESH_EFFORT_BYTES;
    if (!item->piece->is_texture)
        return library_make_mesh(assets, &model->stock.bulk.meshes[item->index], &item->triangles, &item->mesh, error);

    asset_texture texture = texture_of(model, item);
    item->bitmap = bitmap_from_texture(assets->device, &texture, error);
    return item->bitmap != NULL;
}

static bool is_sent(const piece_delivery *delivery)
{
    return delivery->made_count == delivery->items.count && delivery->shipment.parcels.count == 0;
}

static bool send(streamed_model *model, int64_t *allowance_bytes, ql_error *error)
{
    gpu *device = model->load->renderer->device;
    piece_delivery *delivery = &model->delivery;
    bool is_sound = !delivery->lacks_memory || fail_memory(error);
    gpu_shipment_open(device, &delivery->shipment);
    while (is_sound && *allowance_bytes > 0 && !is_sent(delivery)) {
        if (delivery->shipment.parcels.count == 0) {
            is_sound = make_item(model, &delivery->items.items[delivery->made_count++], allowance_bytes, error);
        } else {
            *allowance_bytes -= (int64_t)gpu_shipment_send(device, &delivery->shipment, (uint64_t)*allowance_bytes);
            is_sound = gpu_check(device, error);
        }
    }
    gpu_shipment_open(device, NULL);
    return is_sound;
}

// Takes over what the item has made.
static void install(streamed_model *model, const delivery_item *item)
{
    ql_renderer *renderer = model->load->renderer;
    const library_model *installed = library_model_at(&renderer->assets, model->load->model);
    if (item->piece->is_texture)
        swap_texture(renderer, installed, item->index, item->bitmap);
    else
        swap_mesh(renderer, installed->meshes.items[item->index], &item->mesh);
    set_level(model, item->piece, item->level);
    renderer->streams.is_stale |= !item->piece->is_texture && model->is_needed;
}

void piece_drop(streamed_model *model, stream_piece *piece)
{
    library *assets = &model->load->renderer->assets;
    for (uint32_t i = piece->first; i < piece->first + piece->count; i++) {
        delivery_item item = {piece, .index = i};
        item.bitmap = piece->is_texture ? bitmap_from_texture(assets->device, &model->stock.coarsest[i], NULL) : NULL;
        if (piece->is_texture ? item.bitmap != NULL
                              : library_make_mesh(assets, &model->stock.husks[i], &item.triangles, &item.mesh, NULL))
            install(model, &item);
    }
}

static void end(streamed_model *model, bool installs)
{
    gpu *device = model->load->renderer->device;
    piece_delivery *delivery = &model->delivery;
    count_bytes(model->load->renderer, 0 - delivery->bytes);
    for (delivery_item *item = delivery->items.items; item < delivery->items.items + delivery->items.count; item++) {
        if (installs) {
            install(model, item);
        } else {
            bvh_free(&item->triangles);
            bvh_free(&item->mesh.kept.triangles);
            gpu_buffer_destroy(device, &item->mesh.kept.buffer);
            gpu_bitmap_destroy(device, item->bitmap);
        }
    }

    ARRAY_FREE(delivery->items);
    delivery->made_count = 0;
    delivery->bytes = 0;
    delivery->lacks_memory = false;
    budget_review(model);
    start(model, DELIVERY_TIDYING);
}

void delivery_advance(streamed_model *model, int64_t *allowance_bytes)
{
    piece_delivery *delivery = &model->delivery;
    while (delivery->phase != DELIVERY_IDLE && jobs_done(workers_of(model), &delivery->job)) {
        if (delivery->phase == DELIVERY_TIDYING) {
            delivery->phase = DELIVERY_IDLE;
            return;
        }

        ql_error error;
        delivery->phase = DELIVERY_SENDING;
        bool is_sound = send(model, allowance_bytes, &error);
        if (is_sound && !is_sent(delivery))
            return;

        end(model, is_sound);
        if (!is_sound) {
            log_message(&model->load->renderer->log, QL_LOG_ERROR, "%s: %s", model->load->path, error.message);
            model->has_failed = model->load->renderer->streams.is_stale = true;
        }
    }
}

void delivery_finish(streamed_model *model)
{
    while (model->delivery.phase != DELIVERY_IDLE) {
        jobs_wait(workers_of(model), &model->delivery.job);
        delivery_advance(model, &(int64_t){INT64_MAX});
    }
}

void delivery_cancel(streamed_model *model)
{
    if (model->delivery.phase == DELIVERY_PREPARING || model->delivery.phase == DELIVERY_SENDING) {
        jobs_wait(workers_of(model), &model->delivery.job);
        end(model, false);
    }
    delivery_finish(model);
    ARRAY_FREE(model->delivery.items);
}

void delivery_shed_bulk(streamed_model *model)
{
    model->delivery.spent = model->stock.bulk;
    model->stock.bulk = (stock_bulk){0};
    start(model, DELIVERY_TIDYING);
}
