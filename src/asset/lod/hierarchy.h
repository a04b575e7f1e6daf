// Builds every level of detail of a mesh.
#pragma once

#include "asset/cluster.h"
#include "base/array.h"
#include "base/progress.h"

typedef struct packed_cluster {
    cluster_bounds bounds; // All but its place in a page.
    uint32_t *words;
    uint32_t size;   // In bytes.
    uint32_t number; // In the order of making, in which neighbours are near in space.
    float3 min, max;
    float reach; // From the middle of the surface's box.
} packed_cluster;

typedef ARRAY(packed_cluster) packed_clusters;

// The surface has triangles, and its vertices are overwritten. False when memory runs out. Either way, the caller
// frees the clusters.
bool hierarchy_build(surface *mesh, const mesh_material *material, jobs *pool, progress *meter,
                     packed_clusters *clusters);

// The same with only these clusters, which are left as they are.
bool hierarchy_of_one_level(surface *mesh, const cluster_list *shapes, jobs *pool, packed_clusters *clusters);
void hierarchy_free(packed_clusters *clusters);

// Fills a zeroed mesh with the clusters, in their order. False when memory runs out.
bool mesh_gather(const surface *source, const packed_clusters *clusters, asset_mesh *mesh);
