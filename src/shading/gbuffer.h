// The G-buffer: 24 bytes a pixel. gbuffer.glsl packs and unpacks it.
#pragma once

#include "graph/graph.h"

typedef struct gbuffer {
    graph_image depth;
    graph_image normals;
    graph_image material;
    graph_image velocity;

    // The tiles that hold each material program: a gpu_list for each, and their items.
    graph_buffer tile_lists, tiles;
    uint32_t listed_programs; // A bit for each that has any.
} gbuffer;
