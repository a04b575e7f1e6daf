// Meshes that are rebuilt in every frame. They have one level of detail, and keep their clusters while their indices
// stay the same.
#pragma once

#include "asset/mesh.h"

#include <xxhash.h>

// Which triangles share a cluster, and where their vertices have been. A zeroed one is empty.
typedef struct mesh_topology {
    struct cluster *clusters;
    uint32_t cluster_count;
    XXH128_hash_t indices;
    uint32_t uses;
    float3 *latest, *drawn; // Positions. Each is NULL unless it had these indices.
} mesh_topology;

// As mesh_build, but that it generates no tangents. It renews `topology` if it must. `was_drawn` is of the
// version before this one.
bool mesh_build_dynamic(const mesh_source *source, jobs *pool, bool was_drawn, mesh_topology *topology,
                        asset_mesh *mesh, ql_error *error);
void topology_free(mesh_topology *topology);
