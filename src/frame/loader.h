// Loads and reloads a renderer's models, at once or in the background.
#pragma once

#include "base/array.h"
#include "base/jobs.h"

#include <qianli/loading.h>

// Set `budget_bytes` and zero the rest.
typedef struct model_loader {
    uint64_t budget_bytes;
    jobs *background;                    // Made on first use.
    ARRAY(struct model_load *) by_model; // By the model's index. NULL once its id has ended and its load is over.
    index_list active;                   // The models that are loading or watched.
    double advanced_ms;
} model_loader;

// The model's index, with a reference that loader_drop gives up; or NO_INDEX.
uint32_t loader_add(ql_renderer *renderer, const char *path, const ql_load_desc *desc, ql_error *error);
uint32_t loader_add_bytes(ql_renderer *renderer, byte_span file, ql_error *error);

// Its load goes on while objects wait for it.
void loader_drop(ql_renderer *renderer, uint32_t model);

void loader_reload(ql_renderer *renderer, uint32_t model);
ql_load_status loader_status(const ql_renderer *renderer, uint32_t model);

// Do a share of the work that waits, in proportion to the time since the last call. The second leaves out streaming.
void loader_advance(ql_renderer *renderer);
void loader_advance_loads(ql_renderer *renderer);

// NULL if no thread can be started. The work is then done at once.
jobs *loader_workers(model_loader *loader);

// These return when nothing is left to load.
void loader_finish(ql_renderer *renderer, uint32_t model);
void loader_finish_all(ql_renderer *renderer);

void loader_free(ql_renderer *renderer);
