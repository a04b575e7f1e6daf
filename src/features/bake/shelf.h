// The regions of a set that are on the GPU: the nearest to the eyes, as many as fit.
#pragma once

#include "asset/bake/bake_file.h"
#include "features/bake/bake_shared.h"
#include "graph/graph.h"

typedef struct shelved_region {
    gpu_buffer buffer;
    region_layout layout;
    baked_picture *pictures;
    uint32_t picture_count;
    bool is_wanted;
} shelved_region;

// A zeroed one is empty.
typedef struct region_shelf {
    ARRAY(shelved_region) regions; // For each of the index's.
    index_list wanted;             // Nearest first.
    uint32_t fetched_count;        // Of those.
    uint64_t signature;            // Of what they were chosen by.
    struct region_fetch *fetch;
    ql_error fault; // Of the first region that could not be read.
} region_shelf;

typedef struct shelf_turn {
    const bake_place *place;
    const bake_index *index;
    jobs *workers;
    const ql_point *eyes;
    uint32_t eye_count;
    uint64_t budget_bytes;
    float reach_m; // 0 is any distance.
} shelf_turn;

// Workers read the files, and a frame uploads one. A patient frame waits for them all.
void shelf_update(graph *frame, region_shelf *shelf, const shelf_turn *turn);

// Fills the set's table of regions, which lasts for the frame.
void shelf_describe(graph *frame, const region_shelf *shelf, const bake_index *index, gpu_baked_set *set);
void shelf_free(region_shelf *shelf, gpu *device);
