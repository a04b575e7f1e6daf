// Splitting triangles into clusters, and packing one cluster into its stored form.
#pragma once

#include "asset/surface.h"

typedef struct cluster {
    uint32_t vertex_count, triangle_count;
    uint32_t vertices[CLUSTER_MAX_VERTICES];      // The surface's.
    uint8_t corners[CLUSTER_MAX_TRIANGLES * 3UL]; // Among `vertices`.
} cluster;

typedef struct cluster_list {
    cluster *items; // From memory_allocate.
    uint32_t count;
} cluster_list;

// Groups one or more triangles into compact, well-filled clusters; neighbours in the list are near in space. The time
// is that of the triangles given, however many positions there are. False when memory runs out.
bool cluster_split(const float3 *positions, const uint32_t *indices, uint32_t index_count, jobs *pool,
                   cluster_list *clusters);

// The same, many times as fast, into runs of triangles that are only as compact as their order is.
bool cluster_split_in_order(const surface *mesh, cluster_list *clusters);

// Chooses the cluster's encodings and places its streams. Returns its size in bytes, a multiple of 16.
uint32_t cluster_lay_out(const surface *mesh, const cluster *triangles, cluster_header *header);

// Writes the header and streams. `words` is zeroed, and as long as cluster_lay_out said.
void cluster_pack(const surface *mesh, const cluster *triangles, const cluster_header *header, uint32_t *words);

// Fills all but the cluster's place in a page.
cluster_bounds cluster_bound(const surface *mesh, const cluster *triangles);

void cluster_box(const surface *mesh, const cluster *triangles, float3 *min, float3 *max);

// The radius of a sphere round `centre` that holds the cluster, rounding included.
float cluster_reach(const surface *mesh, const cluster *triangles, float3 centre);
