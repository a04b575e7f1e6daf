// Rings that spread from where the water was struck.
#pragma once

#include "base/array.h"
#include "features/water/water_shared.h"
#include "graph/graph.h"

typedef struct water_ring {
    double x_m, z_m; // A plan place.
    double start_s;
    float source_m, strength;
} water_ring;

typedef ARRAY(water_ring) ring_list; // The oldest first.

// The oldest gives way if there are too many. Without the memory for it, it is left out.
void rings_add(ring_list *rings, water_ring added);
void rings_expire(ring_list *rings, double time_s);

// Fills the water's rings, as of that time, about its anchor.
void rings_upload(graph *frame, const ring_list *rings, double time_s, ql_point anchor, gpu_water *water);
