// What bounce light keeps for each view, and how large it is.
#pragma once

#include "features/gi/gi.h"

// How one batch is gathered.
typedef struct gi_plan {
    uint32_t group_count, group_buckets;
    uint32_t stride_px, ray_count;
    uint3 grid_size; // z is views.
    uint2 first_px;
    uint32_t kinds;        // How many of GATHER_KINDS.
    uint32_t rounds;       // All but the last only bring the probes on.
    gpu_address histories; // A gi_view for each view.
} gi_plan;

// Also moves the histories on by a frame. `histories` is 0 if the frame has failed.
gi_plan gi_plan_frame(graph *frame, const gi_job *job);
