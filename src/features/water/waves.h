// The waves of one spectrum on the GPU.
#pragma once

#include "features/water/spectrum.h"
#include "graph/graph.h"

// Starts zeroed, but for its spectrum.
typedef struct sea_state {
    spectrum waves;
    gpu_buffer modes;
    gpu_bitmap *shapes, *slopes, *caustics;
    uint32_t time, failures; // Of what those hold.
    bool has_caustics;
    bool is_used; // Since the world was last tidied.

    graph_image images[3]; // The same three, while a frame is put together; otherwise none.
} sea_state;

// Brings the textures to a time, unless they are there already.
gpu_waves waves_advance(graph *frame, sea_state *sea, double time_s, bool needs_caustics);

// Declares that a pass reads them, if this frame has advanced them.
void waves_bind(graph_pass *pass, const sea_state *sea);

void sea_state_free(sea_state *sea, gpu *device);
