// A terrain's shape: a height at each point of its finest lattice, from its samples, its detail and its edits.
//
// The lattice of each further level has every second point of the one before, with the same heights. Places are from
// the terrain's origin, its least corner. Any thread may read it.
#pragma once

#include "asset/terrain/edit_list.h"
#include "asset/terrain/heights.h"

enum {
    MOST_BLOCK_SIDE = 40
};

typedef struct landform {
    ql_point origin;
    ql_point size_m; // In x and z, as the next two are.
    ql_point cell_m;
    uint2 cells;

    height_map *samples; // Or NULL.
    uint32_t sample_level;
    float detail;
    ql_height_function function;
    void *user;

    pthread_rwlock_t edits_lock;
    edit_list edits;
    uint64_t edits_made;
} landform;

// NULL on failure.
landform *landform_create(const ql_terrain_desc *desc, const importer *tools, ql_error *error);
void landform_destroy(landform *form);

// Points of one level's lattice. Those off the terrain are moved to its edge.
typedef struct lattice_block {
    uint32_t level;
    int64_t first_x, first_z;
    uint2 size;
} lattice_block;

typedef struct block_heights {
    double xs[MOST_BLOCK_SIDE], zs[MOST_BLOCK_SIDE];
    float heights[MOST_BLOCK_SIDE * MOST_BLOCK_SIDE]; // Row by row, as are the next. NaN where samples have a hole.
    float bare[MOST_BLOCK_SIDE * MOST_BLOCK_SIDE];
    bool has_bare, has_holes; // From edits.
} block_heights;

void landform_read(landform *form, const lattice_block *block, block_heights *read);

// From the points `reach` to each side of one of a block's.
float3 block_normal(const lattice_block *block, const block_heights *read, uint2 point, uint32_t reach);

// Calls `visit` for each edit that cuts a hole near an area, until it returns false. Returns whether none did.
typedef bool (*hole_visitor)(const earthwork *hole, void *context);
bool landform_visit_holes(landform *form, const ql_bounds *area, hole_visitor visit, void *context);
bool landform_is_holed(landform *form, double x, double z);

// The most that edits may take an area beyond the heights that it seems to have. Only for the thread that edits.
double landform_edited_m(const landform *form, const ql_bounds *area, float low_m, float high_m);

// Each gives the area that it changes. The first returns an id, or 0 on failure; the second is false for a stale one.
uint64_t landform_edit(landform *form, const ql_edit_desc *desc, ql_bounds *changed, ql_error *error);
bool landform_undo(landform *form, uint64_t id, ql_bounds *changed);
