// Edge collapses: where the merged point goes, what that costs, and doing it.
#pragma once

#include "asset/lod/piece.h"
#include "asset/lod/quadric.h"

enum {
    MOST_WEDGE_PAIRS = 4
};

typedef struct piece_edge {
    uint32_t ends[2];
} piece_edge;

typedef struct collapser {
    piece *work;
    quadric *quadrics; // For each point,
    float3 *normals;   // and so are these, which are weighted by area.
    piece_edge *edges; // As they were at the start.
    uint32_t edge_count;
} collapser;

typedef struct collapse {
    uint32_t from, to; // Points. `from` dies.
    float share;       // How far from `from` toward `to` the attributes are taken. At 1, `to` does not move.
    float3 at;
    float cost;

    // What collapse_measure adds.
    struct wedge_pair {
        uint32_t from, to;
        wedge_values values;
    } pairs[MOST_WEDGE_PAIRS]; // Wedges that the edge joins, which become one.
    uint32_t pair_count;
    uint32_t touched_count, removed_count; // Of triangles.
    float lost_area;
    bool folds; // It turns a triangle over.
} collapse;

// Finds the edges, borders and seams. False when memory runs out.
bool collapser_start(collapser *edges, piece *work);

// Places the point and gives the cost in shape alone, which is quick. False if the edge is gone or cannot collapse.
bool collapse_plan(const collapser *edges, uint32_t edge, collapse *plan);

// Adds the costs in shading, texture and area.
void collapse_measure(const piece *work, collapse *plan);

void collapse_apply(collapser *edges, const collapse *plan);
