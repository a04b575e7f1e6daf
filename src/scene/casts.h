// Rays and spheres through a world, on the CPU.
//
// They walk the spatial tree that culling uses. Its boxes live on the GPU, so casts keep a set of their own, which they
// fit when they find it stale. A world that is never cast into has none.
#pragma once

#include "base/pool.h"
#include "base/sweep.h"
#include "scene/tree_shared.h"

// The boxes of a branch's children, from the middle of `whole`.
typedef struct branch_boxes {
    ql_bounds whole;
    box_quad quads[BRANCH_WIDTH / 4];
} branch_boxes;

typedef struct cast_boxes {
    ARRAY(branch_boxes) branches;
    ARRAY(branch_boxes) roots; // For each BRANCH_WIDTH of the tree's nodes.
    uint32_t fits_since_sort;
} cast_boxes;

typedef struct cast_filter {
    uint32_t layers;
    uint32_t ignored; // An object, with its descendants; or NO_INDEX.
    bool back_faces;
} cast_filter;

struct scene;

typedef struct cast_target {
    uint32_t object;         // NO_INDEX if nothing was met.
    uint32_t node, material; // Land has neither.
} cast_target;

// Gives what the sweep first meets. False when memory runs out.
bool scene_cast(struct scene *world, const cast_filter *filter, sweep *path, cast_target *met);

void cast_boxes_free(cast_boxes *boxes);
