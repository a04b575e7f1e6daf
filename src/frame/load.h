// One model's load: phases that take turns on a worker and on the renderer's thread. All that is slow, from reading the
// file to allocating and freeing memory, is the worker's.
#pragma once

#include "base/watch.h"
#include "frame/state.h"
#include "scene/models.h"

typedef enum load_phase {
    LOAD_IDLE,
    LOAD_LOOKING, // For a change to its files.
    LOAD_IMPORTING,
    LOAD_ALLOCATING,
    LOAD_UPLOADING, // The only one on the renderer's thread.
    LOAD_TIDYING,
} load_phase;

typedef struct model_load {
    ql_renderer *renderer;
    uint32_t model;
    ql_load_desc desc;
    bool is_wanted_again, is_dropped, is_active;
    uint32_t loads;
    ql_error fault; // Of the last load that ended.
    double looked_ms;
    uint64_t sent_bytes;
    struct streamed_model *stream; // NULL unless it streams.
    bool is_for_bulk;              // The model stays as it is, unless its file has changed.
    bool is_from_memory;
    byte_span bytes; // The host's, while its call lasts.

    load_phase phase;
    task job;
    jobs *workers; // That has the job; NULL if it ran in the caller.
    importer tools;
    progress meter;
    atomic_bool is_cancelled;

    // While a worker has the job, these are the worker's.
    model_arrival arrival;
    asset_model *installed;
    file_watch files;
    bool has_changed;
    ql_error new_fault;
    model_stock stock;
    bool has_extent_key;
    cache_key extent_key;

    char path[PATH_BYTES];
} model_load;

// Both need it to be idle. A look with no workers does not wait for files to settle. With no workers, the phases run in
// the caller, and the import on the renderer's own.
void load_begin(model_load *load, jobs *workers);
void load_look(model_load *load, jobs *workers);

// Moves on as far as it can without waiting for a worker, or passing the allowance for uploads.
void load_advance(model_load *load, int64_t *allowance_bytes);

// Waits until it is idle.
void load_finish(model_load *load);

static inline bool load_is_under_way(const model_load *load)
{
    return load->phase >= LOAD_IMPORTING && load->phase <= LOAD_UPLOADING;
}

float load_share(model_load *load);

// loader.c: begins the import that streaming needs. The load is idle.
void loader_fetch(model_load *load);
