// The ray tracer's bottom level: a tree for each of a library's meshes, built on workers once rays are first wanted.
#pragma once

#include "base/pool.h"
#include "scene/table.h"

struct library;

typedef enum ray_detail {
    RAYS_COARSE,
    RAYS_FULL,
    RAY_DETAILS,
} ray_detail;

// What a mesh keeps for one detail. A zeroed one has no tree.
typedef struct mesh_shape {
    gpu_buffer buffer;
    bool is_being_built;
    uint32_t triangle_count;
} mesh_shape;

// A zeroed one is unused.
typedef struct shape_shelf {
    table rows;
    index_list waiting;
    struct shape_batch *batch;
} shape_shelf;

// Before the table of meshes is uploaded.
void shapes_note_changes(struct library *assets, graph *frame);

// Returns the address of the rows. Full detail, and a patient frame, wait for every tree; otherwise meshes have none
// until it is ready.
gpu_address shapes_update(struct library *assets, ray_detail detail, jobs *workers, graph *frame, graph_buffer uploads);

void shapes_free(shape_shelf *shelf, gpu *device);
