// Film: exposure, tone map and dither, into each view's own finished picture.
#pragma once

#include "graph/graph.h"
#include "shading/view.h"

typedef enum film_input {
    FILM_EXPOSED,  // Pre-exposed colour.
    FILM_RADIANCE, // cd/m², with a weight in alpha to divide by.
} film_input;

// `targets` are the views' finished pictures.
void film_develop(graph *frame, view_array views, graph_image color, film_input input, graph_buffer exposures,
                  const graph_image *targets);
