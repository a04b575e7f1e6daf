// What the CPU keeps of a mesh: its full-detail triangles, and a tree over them that is built only where casts go.
//
// So a load only copies, and a first cast sorts the clusters and then the triangles of those few that it enters.
#pragma once

#include "asset/bvh_build.h"
#include "asset/mesh.h"
#include "base/array.h"
#include "base/sweep.h"

#include <string.h>

// The clusters of one level of detail, each a bvh_cluster.
typedef struct cluster_copies {
    uint32_t *words;
    uint32_t word_count, cluster_count, triangle_count;
    float error; // From the full mesh.
} cluster_copies;

// A zeroed one is empty.
typedef struct mesh_bvh {
    cluster_copies full;
    bvh_nodes nodes;
    cluster_copies proxy;   // For the GPU's rays, which take it over.
    uint32_t *colors;       // RGBA, for the vertices of the full clusters in their order; or NULL.
    mesh_bindings bindings; // It owns them. The numbers are for those vertices too.
    uint64_t second_uv_key; // A hash of the triangles' second UVs, in any order; or 0. Bakes store it.
} mesh_bvh;

// False when memory runs out, as is each bool here.
bool bvh_create(const asset_mesh *mesh, mesh_bvh *tree);
// The same with no colours, and a proxy of the levels that are within `error`.
bool bvh_create_with(const asset_mesh *mesh, float error, mesh_bvh *tree);
void bvh_free(mesh_bvh *tree);

// Builds the upper nodes, if there are clusters and no nodes yet.
bool bvh_plant(mesh_bvh *tree);

// Replaces a node's BVH_UNBUILT child with nodes of its own.
bool bvh_open(mesh_bvh *tree, uint32_t node, uint32_t child);

static inline const bvh_cluster *bvh_cluster_at(const mesh_bvh *tree, uint32_t offset)
{
    return (const bvh_cluster *)(tree->full.words + offset);
}

static inline uint32_t bvh_vertex_count(const bvh_cluster *copy)
{
    return copy->counts & 255U;
}

static inline uint32_t bvh_triangle_count(const bvh_cluster *copy)
{
    return copy->counts >> 8U;
}

static inline const uint32_t *bvh_triangles(const bvh_cluster *copy)
{
    return (const uint32_t *)(copy + 1);
}

// With its triangles and positions. The next cluster follows.
static inline uint32_t bvh_cluster_words(const bvh_cluster *copy)
{
    return BVH_CLUSTER_WORDS + bvh_triangle_count(copy) + bvh_vertex_count(copy) * (copy->step > 0 ? 2 : 3);
}

static inline uint32_t bvh_corner(uint32_t triangle, uint32_t corner)
{
    return triangle >> 8 * corner & 255U;
}

static inline float3 bvh_position(const bvh_cluster *copy, size_t vertex)
{
    const uint32_t *positions = bvh_triangles(copy) + bvh_triangle_count(copy);
    float3 position;
    if (copy->step == 0) {
        memcpy(&position, positions + 3 * vertex, sizeof position);
        return position;
    }

    const uint32_t bits = 21;
    uint64_t packed = positions[2 * vertex] | (uint64_t)positions[2 * vertex + 1] << 32U;
    for (uint32_t axis = 0; axis < 3; axis++) {
        int32_t steps = (int32_t)(packed >> axis * bits & ((1U << bits) - 1));
        position.raw[axis] = copy->origin.raw[axis] + (float)steps * copy->step;
    }
    return position;
}

// Its word is the triangle's.
bvh_item bvh_triangle_item(const bvh_cluster *cluster, uint32_t triangle);

typedef enum bvh_outcome {
    BVH_MISSED,
    BVH_MET, // The sweep has a nearer contact.
    BVH_OUT_OF_MEMORY,
} bvh_outcome;

// The front of a mirrored mesh's triangles is the side that was their front before.
bvh_outcome bvh_cast(mesh_bvh *tree, const affine *world_from_mesh, bool two_sided, sweep *path);
