// Upscaling with no history, for the modes other than TAA.
#pragma once

#include "graph/graph.h"
#include "shading/view.h"

// Enlarges each view's finished picture, which is its target, to one of `results`.
void stretch_pictures(graph *frame, view_array views, const graph_image *pictures, const graph_image *results);
