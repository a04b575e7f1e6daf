// Keeps a load for each model, and shares the renderer's time among those under way.
#include "frame/load.h"

#include <string.h>

enum {

    // Copying to the device goes at several megabytes a millisecond, so uploads take about a tenth of each frame.
    UPLOAD_BYTES_PER_MS = 600 << 10,
    MOST_UPLOAD_BYTES = 6 << 20, // Three frames' worth fit in the staging memory that the device keeps.
    IDLE_MS = 100,               // Frames this slow have no pace to keep.
};

static model_load *load_of(const ql_renderer *renderer, uint32_t model)
{
    return renderer->loader.by_model.items[model];
}

jobs *loader_workers(model_loader *loader)
{
    if (!loader->background)
        loader->background = jobs_create_background();
    return loader->background;
}

static void activate(model_load *load)
{
    index_list *active = &load->renderer->loader.active;
    if (!load->is_active)
        active->items[active->count++] = load->model;
    load->is_active = true;
}

// It is idle, and not among the active ones.
static void remove_load(model_load *load)
{
    if (load->stream)
        stream_forget(load);
    load->renderer->loader.by_model.items[load->model] = NULL;
    library_release_model(&load->renderer->assets, load->model);
    watch_free(&load->files);
    memory_free(load);
}

static model_origin *create_origin(const ql_renderer *renderer, const char *path, const ql_load_desc *desc)
{
    char settled[PATH_BYTES];
    path_settle(&renderer->imports.files, path, settled);
    model_origin *origin = memory_zeroed(1, sizeof *origin + strlen(settled) + 1);
    if (origin) {
        origin->desc = *desc;
        memcpy(origin->path, settled, strlen(settled) + 1);
    }
    return origin;
}

static model_load *create_load(ql_renderer *renderer, const char *path, const ql_load_desc *desc, ql_error *error)
{
    model_loader *loader = &renderer->loader;
    uint32_t model = library_add_model(&renderer->assets, error);
    if (model == NO_INDEX)
        return NULL;

    bool has_room = ARRAY_RESERVE(loader->by_model, model + 1) && ARRAY_RESERVE(loader->active, model + 1);
    model_origin *origin = has_room ? create_origin(renderer, path, desc) : NULL;
    library_model_at(&renderer->assets, model)->origin = origin;
    model_load *load = origin ? memory_zeroed(1, sizeof *load) : NULL;
    if (!load) {
        library_release_model(&renderer->assets, model);
        fail_memory(error);
        return NULL;
    }

    load->renderer = renderer;
    load->model = model;
    load->desc = *desc;
    snprintf(load->path, sizeof load->path, "%s", path);
    loader->by_model.items[model] = load;
    library_model_at(&renderer->assets, model)->is_streamed = desc->stream;
    if (!desc->stream || stream_adopt(load))
        return load;

    remove_load(load);
    fail_memory(error);
    return NULL;
}

uint32_t loader_add(ql_renderer *renderer, const char *path, const ql_load_desc *desc, ql_error *error)
{
    model_load *load = strlen(path) < PATH_BYTES || fail(error, QL_ERROR_LIMIT, "%.300s...: the path is too long", path)
                           ? create_load(renderer, path, desc, error)
                           : NULL;
    if (!load)
        return NO_INDEX;

    // What is read later must not depend on the host's working folder then.
    const char *settled = library_model_at(&renderer->assets, load->model)->origin->path;
    if (desc->background || desc->watch)
        snprintf(load->path, sizeof load->path, "%s", settled);

    if (desc->background && desc->stream)
        return load->model;

    load_begin(load, desc->background ? loader_workers(&renderer->loader) : NULL);
    if (!desc->background) {
        load_finish(load);
        if (!error_forward(&load->fault, error)) {
            remove_load(load);
            return NO_INDEX;
        }
    }

    if (desc->background || desc->watch)
        activate(load);
    else
        snprintf(load->path, sizeof load->path, "%s", settled);
    return load->model;
}

uint32_t loader_add_bytes(ql_renderer *renderer, byte_span file, ql_error *error)
{
    model_load *load = create_load(renderer, "the model in memory", &(ql_load_desc){0}, error);
    if (!load)
        return NO_INDEX;

    load->is_from_memory = library_model_at(&renderer->assets, load->model)->origin->is_from_memory = true;
    load->bytes = file;
    load_begin(load, NULL);
    load_finish(load);
    load->bytes = (byte_span){0};
    if (error_forward(&load->fault, error))
        return load->model;

    remove_load(load);
    return NO_INDEX;
}

static bool is_unwanted(const model_load *load)
{
    return load->is_dropped && load->renderer->assets.models.slots.items[load->model].references == 1;
}

static void cancel_if_unwanted(model_load *load)
{
    if (is_unwanted(load))
        load->is_cancelled = true;
}

static void deactivate(model_load *load)
{
    index_list *active = &load->renderer->loader.active;
    for (uint32_t i = 0; load->is_active && i < active->count; i++) {
        if (active->items[i] == load->model) {
            ARRAY_SWAP_REMOVE(*active, i);
            load->is_active = false;
        }
    }
}

// Unless it is still loading, its memory is free for the next model at once. One that streams is needed for as long
// as it has objects, and streaming drops it again after those.
void loader_drop(ql_renderer *renderer, uint32_t model)
{
    model_load *load = load_of(renderer, model);
    load->is_dropped = true;
    if (load_is_under_way(load) || (load->stream && !is_unwanted(load))) {
        cancel_if_unwanted(load);
        return;
    }

    load_finish(load);
    deactivate(load);
    remove_load(load);
}

void loader_reload(ql_renderer *renderer, uint32_t model)
{
    model_load *load = load_of(renderer, model);
    load->is_wanted_again = true;
    activate(load);
    if (load->phase == LOAD_IDLE)
        load_begin(load, loader_workers(&renderer->loader));
}

void loader_fetch(model_load *load)
{
    bool is_reload = load->is_wanted_again;
    activate(load);
    load_begin(load, loader_workers(&load->renderer->loader));
    load->is_for_bulk = !is_reload;
}

ql_load_status loader_status(const ql_renderer *renderer, uint32_t model)
{
    model_load *load = load_of(renderer, model);
    bool is_under_way = load_is_under_way(load);
    return (ql_load_status){is_under_way || load->is_wanted_again,
                            is_under_way ? load_share(load) : (float)!load->is_wanted_again, load->loads, load->fault};
}

// Gives an idle load its next work. False if it will have none.
static bool resume(model_load *load, double now_ms)
{
    model_loader *loader = &load->renderer->loader;
    if (load->is_dropped)
        return false;

    if (load->is_wanted_again)
        load_begin(load, loader_workers(loader));
    else if (load->desc.watch && now_ms - load->looked_ms >= WATCH_EVERY_MS)
        load_look(load, loader_workers(loader));
    return load->phase != LOAD_IDLE || load->desc.watch;
}

// Streaming follows the cameras, so it moves on only in frames.
static void advance(ql_renderer *renderer, bool streams)
{
    model_loader *loader = &renderer->loader;
    double now_ms = system_clock_ms();
    double elapsed_ms = MIN(now_ms - loader->advanced_ms, 10 * IDLE_MS);
    loader->advanced_ms = now_ms;
    int64_t allowance_bytes = 1 + (int64_t)(elapsed_ms * UPLOAD_BYTES_PER_MS);
    if (elapsed_ms < IDLE_MS)
        allowance_bytes = MIN(allowance_bytes, MOST_UPLOAD_BYTES);

    for (uint32_t i = 0; i < loader->active.count; i++) {
        model_load *load = load_of(renderer, loader->active.items[i]);
        cancel_if_unwanted(load);
        load_advance(load, &allowance_bytes);
    }

    if (streams)
        stream_advance(renderer, elapsed_ms, &allowance_bytes);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < loader->active.count; i++) {
        model_load *load = load_of(renderer, loader->active.items[i]);
        load->is_active = load->phase != LOAD_IDLE || resume(load, now_ms);
        if (load->is_active)
            loader->active.items[kept++] = load->model;
        else if (load->is_dropped && !load->stream)
            remove_load(load);
    }
    loader->active.count = kept;
}

void loader_advance(ql_renderer *renderer)
{
    advance(renderer, true);
}

void loader_advance_loads(ql_renderer *renderer)
{
    advance(renderer, false);
}

void loader_finish(ql_renderer *renderer, uint32_t model)
{
    model_load *load = load_of(renderer, model);
    if (load->stream && load->phase == LOAD_IDLE && load->loads == 0 && load->fault.status == QL_OK) {
        stream_trim_bulk(renderer);
        loader_fetch(load);
    }
    load_finish(load);
    if (load->is_wanted_again && !load->is_dropped) {
        load_begin(load, loader_workers(&renderer->loader));
        load_finish(load);
    }
}

void loader_finish_all(ql_renderer *renderer)
{
    for (uint32_t i = 0; i < renderer->loader.active.count; i++) {
        model_load *load = load_of(renderer, renderer->loader.active.items[i]);
        cancel_if_unwanted(load);
        if (load->is_cancelled)
            continue;

        load_finish(load);
        if (load->desc.watch)
            load_look(load, NULL);
        loader_finish(renderer, load->model);
    }
    stream_finish(renderer);
    loader_advance_loads(renderer);
}

void loader_free(ql_renderer *renderer)
{
    model_loader *loader = &renderer->loader;
    for (uint32_t i = 0; i < loader->active.count; i++)
        load_of(renderer, loader->active.items[i])->is_cancelled = true;

    for (uint32_t model = 0; model < loader->by_model.capacity; model++) {
        model_load *load = load_of(renderer, model);
        if (load) {
            load_finish(load);
            remove_load(load);
        }
    }
    jobs_destroy(loader->background);
    ARRAY_FREE(loader->by_model);
    ARRAY_FREE(loader->active);
}
