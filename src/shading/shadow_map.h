// What the shadows hand to the rasterisers.
#pragma once

#include "graph/graph.h"
#include "shading/shadow_map_shared.h"
#include "shading/view_shared.h"

// Maps that may have tiles to draw, each with its view. Their tiles are planned, and wiped.
typedef struct stale_maps {
    gpu_address views, maps;
    uint32_t count;
    const graph_image *images; // That they lie in.
    uint32_t image_count;
    graph_buffer tiles;
} stale_maps;
