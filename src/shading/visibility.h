// What the rasterisers hand to the resolve.
#pragma once

#include "graph/graph.h"
#include "shading/visibility_shared.h"

typedef struct visibility {
    graph_buffer pixels;
    graph_buffer clusters;
    graph_buffer traces; // Only if they were asked for.
} visibility;
