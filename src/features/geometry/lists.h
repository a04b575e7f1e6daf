// The geometry passes' lists: their memory, and how it grows.
#pragma once

#include "features/geometry/geometry.h"

typedef struct geometry_lists {
    graph_buffer counters, chunks, clusters, large, tiles;
    uint32_t first_slot[RASTER_PROGRAMS];
} geometry_lists;

// Sizes each list by what the scene could need and what earlier frames did, and watches how full they get.
geometry_lists geometry_lists_create(graph *frame, const geometry_job *job);

static inline uint64_t list_offset(uint32_t list)
{
    return offsetof(geometry_counters, lists) + list * sizeof(gpu_list);
}
