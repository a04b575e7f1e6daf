// Shows any of the graph's images.
#pragma once

#include "base/settings.h"
#include "graph/graph.h"
#include "shading/view.h"

typedef struct debug_settings {
#include "features/debug/settings.def"
} debug_settings;

// Replaces the views' finished pictures, if an image is asked for.
void debug_show(graph *frame, const debug_settings *settings, view_array views, const graph_image *targets);
