// A tree over a world's lamps, from which a ray's hit picks one: Conty Estevez and Kulla, "Importance Sampling of Many
// Lights with Adaptive Tree Splitting" (2018), with no orientation bounds. It follows the lamps' sorted order.
#pragma once

#include "scene/table.h"

struct scene;

// A zeroed one is unused.
typedef struct lamp_tree {
    table nodes;
    uint32_t first_leaf;
    index_list places; // Each lamp's, in the order.
    int3 cell;
    uint32_t used_frame;
} lamp_tree;

// Once the order is mended, and before it and the lamps are uploaded.
void lamp_tree_note_changes(struct scene *world);

// Returns the nodes' address.
gpu_address lamp_tree_update(struct scene *world, ql_point eye, graph *frame, graph_buffer uploads);
void lamp_tree_free(lamp_tree *lamps, gpu *device);
