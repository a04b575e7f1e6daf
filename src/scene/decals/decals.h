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
    uint64_t turn;           // Of those with the same order, the later lies over the earlier.
    uint32_t restless_place; // In that list.
} scene_decal;

// It lapses when its decal goes, or takes a new turn.
typedef struct ordered_decal {
    int32_t order;
    uint32_t index;
    uint64_t turn;
} ordered_decal;

typedef struct decal_set {
    pool items;
    table rows, laid;
    ARRAY(ordered_decal) order; // From the lowest up, as far as `sorted_count`.
    uint32_t sorted_count;
    uint64_t last_turn;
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

static inline uint32_t decal_count(const decal_set *decals)
{
    return decals->items.slots.count - decals->items.free_slots.count;
}

// Leaves `order` sorted, with one entry for each decal.
void decals_sort(decal_set *decals);

// These two take the description, the box and the material. NO_INDEX on failure.
uint32_t decal_add(struct scene *world, const scene_decal *source, ql_error *error);
void decal_set_source(struct scene *world, uint32_t index, const scene_decal *source);
void decal_remove(struct scene *world, uint32_t index);

// Follows parents and the clock, and returns a gpu_decals; or 0, if there are none.
gpu_address decals_upload(struct scene *world, graph *frame, graph_buffer uploads);
