// Streams models by need. docs/streaming.md describes it.
#pragma once

#include "frame/stream/regions.h"
#include "frame/stream/stock.h"

struct model_load;

// A renderer's. A zeroed one is empty.
typedef struct model_streams {
    ARRAY(struct streamed_model *) models;
    ARRAY(struct budget_claim) claims;
    uint64_t bytes;       // Of the budget, that could be given back.
    uint64_t fixed_bytes; // The rest, at the last sweep.
    uint32_t busy_count;  // Of the models that are being imported or delivered.
    uint32_t frames_since_sweep, urgent_sweeps;
    bool is_sweeping;
    bool was_exact, was_stale; // Of the latest sweep.
    bool is_stale;             // A sweep is due now,
    bool has_moved;            // or soon.
    bool is_short;             // What is held for later must make room.
    bool has_work;             // Some model may be waiting, or busy.
    bool has_orphans;          // Some dropped model may have lost its last object.
    bool has_spare;            // There may be pieces or bulk to let go of.
    bool is_behind;            // Something that is needed is not there yet.
} model_streams;

// These follow a streamed model's load. The first is false when memory runs out.
bool stream_adopt(struct model_load *load);
void stream_forget(struct model_load *load);

// Ends the models whose ids and objects are all gone.
void stream_forget_dropped(ql_renderer *renderer);

// On the worker, after an import.
bool stream_take_stock(struct model_load *load);

// True if the import was only for the model's bulk, and has been used for that.
bool stream_restock(struct model_load *load);

// Before the import replaces the model; and when it has, or has failed.
void stream_make_way(struct model_load *load);
void stream_end_load(struct model_load *load, bool is_installed);

// Does a frame's share.
void stream_advance(ql_renderer *renderer, double elapsed_ms, int64_t *allowance_bytes);

// Returns when all that the views need, and that fits, is there.
void stream_finish(ql_renderer *renderer);

// Frees the CPU's copies of what matters least, if they have outgrown their share.
void stream_trim_bulk(ql_renderer *renderer);

// Round the objects under `root` that are dormant; or round all of those, given NO_INDEX.
ql_bounds stream_dormant_bounds(ql_world *world, uint32_t root);
