// A world's decals. They are binned as lamps are, but in the world's own space, and only in a frame in which one has
// come, gone or moved.
#pragma once

#include "base/pool.h"
#include "scene/decals/decals_shared.h"
#include "scene/mount.h"
#include "scene/table.h"

#include <qianli/decal.h>

enum {
    MOST_DECALS = 100000
};

typedef struct scene_decal {
    ql_decal_desc desc;
    mount box; // A cube from -1 to 1.
    uint32_t material;
    double made_s;
    uint3 spans;
} scene_decal;

typedef struct decal_set {
    pool items;
    table rows, laid;
    index_list order;    // From the lowest up.
    index_list restless; // Those that have a parent or a time.
    gpu_buffer masks, indices;
    bool is_stale; // The order or a span has changed.
    uint32_t failures;
} decal_set;

void decals_init(decal_set *decals);
void decals_free(struct scene *world);

static inline scene_decal *decal_at(const decal_set *decals, uint32_t index)
{
    return pool_at(&decals->items, index);
}

// These two take all but the times and spans. NO_INDEX on failure.
uint32_t decal_add(struct scene *world, const scene_decal *source, ql_error *error);
void decal_set_source(struct scene *world, uint32_t index, const scene_decal *source);
void decal_remove(struct scene *world, uint32_t index);

// Follows parents and the clock, and returns a gpu_decals; or 0, if there are none.
gpu_address decals_upload(struct scene *world, graph *frame, graph_buffer uploads);
