// Lays the finished pictures of views side by side, or over one another, in one picture of the window.
#pragma once

#include "graph/graph.h"

typedef struct composed_view {
    graph_image picture;
    uint2 corner_px;
} composed_view;

// Later views lie over earlier ones, and what none covers is black.
void compose_views(graph *frame, const composed_view *views, uint32_t count, graph_image result);
