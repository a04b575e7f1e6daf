// The meshoptimizer calls that allocate. They throw when memory runs out; these return false instead.
#pragma once

#include <meshoptimizer.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Writes `indices` to `welded`, with one index for all vertices that are equal in every stream.
bool shim_weld(uint32_t *welded, const uint32_t *indices, size_t index_count, size_t vertex_count,
               const struct meshopt_Stream *streams, size_t stream_count);

// Numbers the distinct `values` from 0, in the order in which they first appear.
bool shim_renumber(uint32_t *numbers, const uint32_t *values, size_t count, size_t *distinct_count);

// The same for positions, which are three floats each.
bool shim_number_positions(uint32_t *numbers, const float *positions, size_t count);

// The arguments and results of meshopt_buildMeshlets.
typedef struct shim_meshlets {
    const uint32_t *indices;
    size_t index_count;
    const float *positions;
    size_t vertex_count;
    size_t max_vertices, max_triangles;
    float cone_weight;

    struct meshopt_Meshlet *meshlets;
    uint32_t *meshlet_vertices;
    uint8_t *meshlet_triangles;
    size_t meshlet_count;
} shim_meshlets;

bool shim_build_meshlets(shim_meshlets *build);

// meshopt_buildMeshletsScan, which takes the triangles in their order.
bool shim_scan_meshlets(shim_meshlets *build);

#ifdef __cplusplus
}
#endif
