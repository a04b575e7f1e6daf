// The fog volumes that a view can see.
#pragma once

#include "base/pool.h"
#include "features/fog/fog_shared.h"
#include "graph/graph.h"
#include "shading/view.h"

#include <qianli/air.h>

#define FARTHEST_FOG_M 40000.0f

enum {
    MOST_FOG_VOLUMES = 65536
};

typedef struct seen_volumes {
    gpu_address items; // Nearest first.
    uint32_t count;
    float reach_m; // To the far side of the farthest, whichever way the view turns.
} seen_volumes;

// `volumes` holds a ql_fog_desc for each. `blown_m` is how far the wind has gone.
seen_volumes fog_volumes_seen(graph *frame, const pool *volumes, const view_shape *shape, ql_point blown_m);
