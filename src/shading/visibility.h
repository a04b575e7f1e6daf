// What the rasterisers hand to the resolve.
#pragma once

#include "graph/graph.h"
#include "shading/visibility_shared.h"

typedef struct visibility {
    graph_buffer pixels;
    graph_buffer clusters;
} visibility;
