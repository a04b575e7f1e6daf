// A streamed model's life: what is known of it before it is read, and what becomes of each import.
#include "frame/stream/streamed.h"

#include <string.h>

streamed_model *streamed_model_at(const ql_renderer *renderer, uint32_t model)
{
    const model_load *load = model == NO_INDEX ? NULL : renderer->loader.by_model.items[model];
    return load ? load->stream : NULL;
}

static void pass_extent(cache_stream *stream, void *extent)
{
    cache_pass(stream, extent, sizeof(model_extent));
}

// False for a host's own file, which has no date.
static bool extent_key(const model_load *load, cache_key *key)
{
    if (load->renderer->imports.files.read)
        return false;

    const char *path = library_model_at(&load->renderer->assets, load->model)->origin->path;
    path_status status = path_describe(path);
    const double facts[] = {(double)status.size, load->desc.light_scale};
    *key = cache_key_add(cache_key_add((cache_key){.low64 = status.modified}, facts, sizeof facts), path, strlen(path));
    return status.kind == PATH_FILE;
}

// Its objects are filed again only if its middle is far from the point that they were filed by.
static bool set_extent(streamed_model *model, model_extent extent)
{
    const float near_m = 16;
    ql_point middle = bounds_centre(&extent.bounds);
    bool has_moved = glms_vec3_norm(point_offset(middle, model->anchor)) > near_m;
    model->anchor = has_moved ? middle : model->anchor;
    model->extent = extent;
    model->has_extent = true;
    model->radius = bounds_radius(&extent.bounds);
    model->light_radius = (float)extent.light_reach_m;
    model->offset = glms_vec3_norm(point_offset(middle, model->anchor));
    return has_moved;
}

bool stream_adopt(model_load *load)
{
    streamed_model *model = memory_zeroed(1, sizeof *model);
    if (!model || !ARRAY_PUSH(load->renderer->streams.models, model)) {
        memory_free(model);
        return false;
    }

    load->stream = model;
    model->load = load;
    model_extent extent = {.bounds = load->desc.bounds};
    load->has_extent_key = extent_key(load, &load->extent_key);
    if (!points_are_equal(extent.bounds.min, extent.bounds.max) ||
        (load->has_extent_key &&
         cache_load(load->renderer->imports.store, "extent", load->extent_key, pass_extent, &extent)))
        set_extent(model, extent);
    return true;
}

void stream_make_way(model_load *load)
{
    streamed_model *model = load->stream;
    delivery_cancel(model);
    for (const stream_piece *piece = model->stock.pieces; piece < model->stock.pieces + model->stock.piece_count;
         piece++)
        load->renderer->streams.bytes -= piece->bytes[piece->level];

    model_stock old = model->stock;
    model->stock = load->stock;
    load->stock = old;
}

void stream_forget(model_load *load)
{
    model_streams *streams = &load->renderer->streams;
    stream_make_way(load);
    stock_free(&load->stock);
    for (uint32_t i = streams->models.count; i-- > 0;) {
        if (streams->models.items[i] == load->stream) {
            ARRAY_SWAP_REMOVE(streams->models, i);
            break;
        }
    }
    memory_free(load->stream);
    load->stream = NULL;
    if (streams->models.count == 0) {
        ARRAY_FREE(streams->models);
        ARRAY_FREE(streams->claims);
        streams->is_behind = false;
        streams->busy_count = 0;
    }
}

void stream_forget_dropped(ql_renderer *renderer)
{
    renderer->streams.has_orphans = false;
    for (uint32_t i = renderer->streams.models.count; i-- > 0;)
        if (renderer->streams.models.items[i]->load->is_dropped)
            loader_drop(renderer, renderer->streams.models.items[i]->load->model);
}

// The key is of the file as it was before any import, so only the first may be saved under it.
bool stream_take_stock(model_load *load)
{
    if (!stock_take(&load->stock, &load->arrival.model.asset))
        return false;
    if (load->has_extent_key)
        cache_save(load->tools.store, "extent", load->extent_key, pass_extent, &load->stock.extent);
    load->has_extent_key = false;
    return true;
}

bool stream_restock(model_load *load)
{
    model_stock *stock = &load->stream->stock;
    if (!load->is_for_bulk || !stock->pieces || stock->fingerprint != load->stock.fingerprint)
        return false;

    stock_bulk old = stock->bulk;
    stock->bulk = load->stock.bulk;
    load->stock.bulk = old;
    return true;
}

void stream_end_load(model_load *load, bool is_installed)
{
    ql_renderer *renderer = load->renderer;
    streamed_model *model = load->stream;
    bool has_moved = is_installed && set_extent(model, model->stock.extent);
    renderer->streams.has_work = renderer->streams.has_orphans = true;
    bool had_failed = model->has_failed;
    model->has_failed = load->fault.status != QL_OK && (load->is_for_bulk || !model->stock.bulk.meshes);
    if (!is_installed && model->has_failed == had_failed)
        return;

    model->is_needed &= !is_installed;
    budget_review(model);
    renderer->streams.is_stale = true;
    for (uint32_t w = 0; has_moved && w < renderer->worlds.count; w++)
        regions_unfile_model(renderer->worlds.items[w], load->model);
}

ql_bounds stream_dormant_bounds(ql_world *world, uint32_t root)
{
    const scene *contents = &world->contents;
    ql_bounds bounds = bounds_empty();
    uint32_t end = world->renderer->streams.models.count > 0 ? contents->objects.slots.count : 0;
    for (uint32_t at = root == NO_INDEX ? 0 : root; at < end;
         at = root == NO_INDEX ? at + 1 : object_next_within(contents, root, at)) {
        const scene_object *object = object_at(contents, at);
        const streamed_model *model = pool_is_live(&contents->objects, at) && object->is_dormant
                                          ? streamed_model_at(world->renderer, object->model)
                                          : NULL;
        if (!model || model->radius == 0)
            continue;

        const ql_bounds *own = &model->extent.bounds;
        affine from_corner = object_placement(contents, at);
        from_corner.translation = affine_apply(&from_corner, own->min);
        ql_bounds box = bounds_of_box(&from_corner, GLMS_VEC3_ZERO, point_offset(own->max, own->min));
        bounds_add(&bounds, &box);
    }
    return bounds;
}
