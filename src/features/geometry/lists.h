// The geometry passes' lists: their memory, and how it grows.
#pragma once

#include "features/geometry/geometry.h"

typedef struct geometry_lists {
    graph_buffer counters, visits, chunks, clusters, large, tiles;
    uint32_t user_slots; // In BIN_USER.
} geometry_lists;

// Sizes each list by what the scene could need and what earlier frames did, and watches how full they get.
// Each run shares its memory with the last, but for the clusters, which share by their name.
geometry_lists geometry_lists_create(graph *frame, const geometry_job *job, const scene_census *census,
                                     const char *clusters_name);

// Notes how long a list had to be. True if it lost something.
bool list_learn_length(uint32_t *longest, uint64_t wanted, uint32_t capacity);

// Grows by doubling, and before it is two thirds full, so that a moving camera rarely finds it too short.
// Past a million items it grows in even steps, and keeps a fifth spare.
uint32_t list_capacity_for(uint32_t first, uint32_t longest, uint64_t most);

static inline uint64_t list_offset(uint32_t list, uint32_t phase)
{
    uint32_t index = list < LIST_CLUSTERS ? list : list + phase * LISTS_IN_A_PHASE;
    return offsetof(geometry_counters, lists) + index * sizeof(gpu_list);
}
