#include "frame/load.h"

#include "frame/edits.h"

#include <string.h>

static bool prepare(model_load *load)
{
    return (!load->desc.stream || stream_take_stock(load) || fail_memory(&load->new_fault)) &&
           arrival_prepare(&load->arrival, load->tools.pool, &load->new_fault);
}

static void work(void *context, uint32_t index)
{
    (void)index;
    model_load *load = context;
    if (load->phase == LOAD_LOOKING) {
        load->has_changed = watch_look(&load->files, !load->workers);
    } else if (load->phase == LOAD_IMPORTING) {
        watch_free(&load->files);
        model_options options = {load->desc.light_scale, load->desc.emission_scale,
                                 .watch = load->desc.watch ? &load->files : NULL};
        if (model_import(load->path, &load->tools, options, &load->arrival.model.asset, &load->new_fault) &&
            !prepare(load))
            fail_within(&load->new_fault, "%s", load->path);
    } else if (load->phase == LOAD_ALLOCATING) {
        arrival_allocate(load->renderer->device, &load->arrival);
    } else {
        arrival_free(load->renderer->device, &load->arrival, load->installed);
        stock_free(&load->stock);
    }
}

static void start(model_load *load, load_phase phase)
{
    load->phase = phase;
    load->job = (task){.function = work, .context = load, .count = 1};
    jobs_start(load->workers, &load->job);
}

// These two are the file hooks of a model in memory, to which it is the only file.
static int64_t size_in_memory(void *user, const char *path)
{
    const model_load *load = user;
    return load->bytes.data && strcmp(path, load->path) == 0 ? (int64_t)load->bytes.size : -1;
}

static bool read_from_memory(void *user, const char *path, void *bytes, size_t size)
{
    (void)path;
    memcpy(bytes, ((const model_load *)user)->bytes.data, size);
    return true;
}

void load_begin(model_load *load, jobs *workers)
{
    load->workers = workers;
    load->tools = load->renderer->imports;
    load->tools.meter = &load->meter;
    load->tools.is_cancelled = &load->is_cancelled;
    if (load->is_from_memory)
        load->tools.files = (ql_files){load, size_in_memory, .read = read_from_memory};
    if (workers) {
        load->tools.pool = workers;
        load->tools.report = NULL;
    }

    load->meter.done = 0;
    load->sent_bytes = 0;
    load->new_fault.status = QL_OK;
    load->is_wanted_again = load->is_for_bulk = false;
    load->is_cancelled = false;
    start(load, LOAD_IMPORTING);
}

void load_look(model_load *load, jobs *workers)
{
    load->workers = workers;
    load->looked_ms = system_clock_ms();
    start(load, LOAD_LOOKING);
}

// Calls `change` for each object of the model, in every world, until all its references are accounted for.
static void change_objects(model_load *load, void (*change)(model_load *, scene *, uint32_t))
{
    ql_renderer *renderer = load->renderer;
    uint32_t left = renderer->assets.models.slots.items[load->model].references - 1;
    if (load->stream && load->loads == 0)
        return; // All are dormant.

    for (uint32_t w = 0; w < renderer->worlds.count; w++) {
        scene *world = &renderer->worlds.items[w]->contents;
        for (uint32_t i = world->objects.slots.count; left > 0 && i-- > 0;) {
            if (pool_is_live(&world->objects, i) && object_at(world, i)->model == load->model) {
                change(load, world, i);
                left--;
            }
        }
    }
}

static void strip(model_load *load, scene *world, uint32_t object)
{
    (void)load;
    scene_strip_object(world, object);
}

static void dress(model_load *load, scene *world, uint32_t object)
{
    if (!object_at(world, object)->is_dormant && !scene_dress_object(world, object, &load->new_fault))
        fail_within(&load->new_fault, "%s", load->path);
}

// The one of the same number, if it has the name; or else the first that has. NO_INDEX if none is left.
static uint32_t namesake(const library_model *old, const bool *is_taken, const char *name, uint32_t number)
{
    for (uint32_t step = 0; step <= old->materials.count; step++) {
        uint32_t i = step == 0 ? number : step - 1;
        if (i < old->materials.count && !is_taken[i] && strcmp(old->asset.info.materials[i].name, name) == 0)
            return i;
    }
    return NO_INDEX;
}

// Each new material moves into the old one of its name, whose id, shader and other users then carry on.
static void keep_material_ids(ql_renderer *renderer, library_model *old, library_model *reloaded)
{
    library *assets = &renderer->assets;
    bool *is_taken = memory_zeroed(old->materials.count, sizeof *is_taken);
    for (uint32_t i = 0; is_taken && i < reloaded->materials.count; i++) {
        uint32_t match = namesake(old, is_taken, reloaded->asset.info.materials[i].name, i);
        if (match == NO_INDEX)
            continue;

        uint32_t kept = old->materials.items[match];
        uint32_t spare = reloaded->materials.items[i];
        edit_material(renderer, kept, &((const library_material *)pool_at(&assets->materials, spare))->source);
        ((gpu_material *)table_edit(&assets->material_table, kept))->number = i + 1;
        ((library_material *)pool_at(&assets->materials, kept))->is_edited = false;
        reloaded->materials.items[i] = kept;
        old->materials.items[match] = spare;
        is_taken[match] = true;
    }
    memory_free(is_taken);
}

static void install(model_load *load)
{
    library *assets = &load->renderer->assets;
    if (load->stream)
        stream_make_way(load);
    change_objects(load, strip);
    keep_material_ids(load->renderer, library_model_at(assets, load->model), &load->arrival.model);
    arrival_swap(assets, &load->arrival, load->model);
    change_objects(load, dress);
    load->installed = &library_model_at(assets, load->model)->asset;
    load->loads++;

    const logger *log = &load->renderer->log;
    for (uint32_t i = 0; i < load->installed->info.warning_count; i++)
        log_message(log, QL_LOG_WARNING, "%s: %s", load->path, load->installed->info.warnings[i]);
    if (load->arrival.most_texture_side < TEXTURE_MAX_SIZE)
        log_message(log, QL_LOG_WARNING, "%s: its textures are cut to %u texels a side, to fit the budget for models",
                    load->path, load->arrival.most_texture_side);
}

static void end(model_load *load, bool is_uploaded)
{
    load->installed = NULL;
    if (is_uploaded && load->new_fault.status == QL_OK && !load->is_cancelled)
        install(load);

    // Nobody else hears of a failure in the background.
    load->fault = load->new_fault;
    bool is_unheard = load->workers || load->desc.background || load->loads > 0; // It may have got no workers.
    if (load->fault.status != QL_OK && is_unheard && !load->is_cancelled)
        log_message(&load->renderer->log, QL_LOG_ERROR, "%s", load->fault.message);
    if (load->stream)
        stream_end_load(load, load->installed != NULL);

    arrival_release(&load->renderer->assets, &load->arrival);
    start(load, LOAD_TIDYING);
}

// What any reload under way will replace counts as free, and so does what streams. A streamed model starts with next
// to nothing.
static bool fit_budget(model_load *load)
{
    library *assets = &load->renderer->assets;
    const model_loader *loader = &load->renderer->loader;
    uint64_t budget = load->stream ? 0 : loader->budget_bytes;
    uint64_t used = assets->model_bytes - library_model_at(assets, load->model)->bytes - load->renderer->streams.bytes;
    for (uint32_t i = 0; i < loader->active.count; i++) {
        const model_load *other = loader->by_model.items[loader->active.items[i]];
        if (!other->stream && (other->phase == LOAD_ALLOCATING || other->phase == LOAD_UPLOADING))
            used -= library_model_at(assets, other->model)->bytes;
    }
    return arrival_fit(assets, &load->arrival, budget ? budget - MIN(used, budget) : UINT64_MAX, &load->new_fault) ||
           fail_within(&load->new_fault, "%s", load->path);
}

// False if it must go on later.
static bool upload(model_load *load, int64_t *allowance_bytes)
{
    if (load->is_cancelled)
        return true;
    if (!arrival_upload(&load->renderer->assets, &load->arrival, allowance_bytes, &load->sent_bytes, &load->new_fault))
        return !fail_within(&load->new_fault, "%s", load->path);
    return arrival_is_uploaded(&load->arrival);
}

static void end_import(model_load *load)
{
    if (load->new_fault.status != QL_OK || load->is_cancelled || (load->stream && stream_restock(load)) ||
        !fit_budget(load))
        end(load, false);
    else if (load->workers)
        start(load, LOAD_ALLOCATING);
    else
        load->phase = LOAD_UPLOADING;
}

void load_advance(model_load *load, int64_t *allowance_bytes)
{
    while (load->phase != LOAD_IDLE && jobs_done(load->workers, &load->job)) {
        if (load->phase == LOAD_IMPORTING) {
            end_import(load);
        } else if (load->phase == LOAD_ALLOCATING) {
            load->phase = LOAD_UPLOADING;
        } else if (load->phase == LOAD_UPLOADING) {
            if (!upload(load, allowance_bytes))
                return;
            end(load, true);
        } else {
            load->is_wanted_again |= load->phase == LOAD_LOOKING && load->has_changed;
            load->phase = LOAD_IDLE;
        }
    }
}

void load_finish(model_load *load)
{
    while (load->phase != LOAD_IDLE) {
        jobs_wait(load->workers, &load->job);
        load_advance(load, &(int64_t){INT64_MAX});
    }
}

float load_share(model_load *load)
{
    const double import_share = 0.8;
    const double nearly_all = 0.999;
    if (load->phase == LOAD_IMPORTING)
        return (float)(import_share * progress_share(&load->meter));

    double sent_share = (double)load->sent_bytes / (double)MAX(load->arrival.model.bytes, 1);
    return (float)MIN(import_share + (1 - import_share) * sent_share, nearly_all);
}
