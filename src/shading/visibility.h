// What the rasterisers hand to the resolve.
#pragma once

#include "graph/graph.h"
#include "shading/visibility_shared.h"

typedef struct visibility {
    graph_buffer pixels;
    graph_buffer clusters;
    graph_buffer traces; // Only if they were asked for.
    uint32_t
        samples; // In each pixel. Each is drawn as a view of its own: all cameras' first samples, then their second.

    graph_buffer layers, layer_clusters; // Of the first sample.
    uint32_t layer_count;                // 0 if nothing shows through anything.
} visibility;
