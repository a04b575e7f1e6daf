// Tabulates which of a mesh's clusters can be drawn at each error, so that an instance tests only those.
#pragma once

#include "asset/mesh.h"
#include "scene/scene_shared.h"

enum {
    MOST_RUNS = 128 // 32 octaves.
};

typedef struct run_table {
    cluster_run runs[MOST_RUNS];
    uint32_t first_step, count;
    uint32_t slot_count; // Of all the mesh's clusters.
    float error_reach, least_error_per_edge;
} run_table;

void runs_tabulate(const asset_mesh *mesh, run_table *result);
