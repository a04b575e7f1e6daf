// Runs the slow part of an import: on all cores, through the cache, and with reports of progress.
#pragma once

#include "base/cache.h"
#include "base/jobs.h"
#include "base/progress.h"

// A zeroed one works in the caller, with no cache, compression or reports.
typedef struct importer {
    jobs *pool;
    cache *store;
    bool compresses_textures;
    ql_progress_function report;
    void *report_user;
    ql_files files;
    bool refuses_blocks; // Compressed textures will not do, even if they come ready made.
    progress *meter;     // These two may be NULL.
    const atomic_bool *is_cancelled;
} importer;

// How one kind of thing is made. These are called on any thread, with an item's subject.
typedef struct import_recipe {
    // Adds to the key all that the result depends on. False if the item must stay out of the cache.
    bool (*identify)(void *subject, cache_key *key);

    // The subject keeps any error. False if the result must stay out of the cache.
    bool (*build)(void *subject, const importer *tools, progress *meter);

    // Reads or writes the result.
    cache_format pass;

    // Frees what `pass` read from an entry that proved to be damaged.
    void (*discard)(void *subject);
} import_recipe;

typedef struct import_item {
    const import_recipe *recipe;
    void *subject;
    uint64_t cost_us; // Roughly how long one core takes to build it.
    bool is_late;     // It needs the results of those that are not.
} import_item;

// Builds or loads every item. `name` is for the reports. False when memory runs out, or it is cancelled.
bool import_run(const importer *tools, const char *name, const import_item *items, uint32_t count);
