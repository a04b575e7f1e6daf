// The G-buffer: 24 bytes a pixel. gbuffer.glsl packs and unpacks it.
#pragma once

#include "graph/graph.h"

// records_shared.h describes them. `places` has a plane for each sample and then each layer, which holds a record's
// index where a user's shader is lit forward. Both are none if there is no such place.
typedef struct surface_records {
    graph_buffer places, items;
} surface_records;

typedef struct gbuffer {
    graph_image depth;
    graph_image normals;
    graph_image material;
    graph_image velocity;
    graph_image restless; // From 0 to 1: how fast a pixel changes in ways that velocity does not tell. It may be none.

    // The tiles that hold each material program: a gpu_list for each, and their items.
    graph_buffer tile_lists, tiles;
    uint32_t listed_programs; // A bit for each that has any.

    surface_records records;
    graph_image specks; // Small particles, to be shown after TAA: exposed light, and the share that passes. Or none.
    graph_buffer fall;  // The snow and rain before it all, or none.
} gbuffer;
