// The pictures that the host has laid over a world's sky.
#pragma once

#include "graph/graph.h"
#include "scene/library.h"
#include "shading/air_shared.h"

#include <qianli/air.h>

enum {
    MOST_SKY_LAYERS = 64
};

typedef struct sky_layer {
    ql_sky_layer_desc desc;
    uint32_t texture; // In the library. The layer holds a reference.
} sky_layer;

// `layers` holds a sky_layer for each. `turn_radians` is the sky's own. `*key` is a hash of the result.
gpu_sky_layers sky_layers_upload(graph *frame, const pool *layers, const library *assets, double time_s,
                                 float turn_radians, uint64_t *key);
