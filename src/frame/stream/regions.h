// Files a world's streamed objects in regions, and wakes or rests them a region at a time.
//
// A dormant object keeps its id and all that the host has set, but has no instances, lights or zones.
#pragma once

#include "base/map.h"
#include "frame/stream/eyes.h"

// The objects of one model whose middles lie in one cube.
typedef struct object_region {
    ql_bounds middles; // It only grows.
    float scale;       // The largest.
    float px;          // How large its objects look, at most.
    uint32_t model;    // It holds a reference.
    bool is_needed;
    bool is_listed; // Among the unsettled.
    bool has_failed;
    uint32_t notice; // Or NO_INDEX.
    uint32_t awake_count;
    index_list members; // Those that are awake come first.
    uint64_t key;
} object_region;

typedef struct region_place {
    uint32_t region_number; // Its index plus one; or 0.
    uint32_t place;         // Among the members.
} region_place;

typedef struct listed_region {
    uint32_t index;
    float px;
} listed_region;

// A zeroed one is empty.
typedef struct region_set {
    pool items;
    index_map by_key;
    ARRAY(region_place) places; // By object.
    ARRAY(listed_region) unsettled;
    bool is_sorted;
    world_eyes seen;
    uint32_t swept_count;
} region_set;

static inline object_region *region_at(const region_set *regions, uint32_t index)
{
    return pool_at(&regions->items, index);
}

void region_set_needed(ql_world *world, uint32_t index, bool is_needed);

// Follows up to `most` of the objects that have come, gone or moved.
void regions_refile(ql_world *world, int64_t most);

// One step of a sweep. Returns the work that it took.
int64_t region_look_at(ql_world *world, uint32_t index, bool is_exact);

// Goes on with a sweep, which works out what each region and piece needs. True once it is through the world. Unless it
// `is_exact`, what is loaded is kept a little longer.
bool regions_sweep(ql_world *world, bool is_exact, int64_t *allowance);

// Wakes and rests about `*allowance` instances, the largest in view first. True if it could do more.
bool regions_settle(ql_world *world, int64_t *allowance);

// Has the model's objects filed again, after its anchor has moved.
void regions_unfile_model(ql_world *world, uint32_t model);

void streamed_regions_free(ql_world *world);
