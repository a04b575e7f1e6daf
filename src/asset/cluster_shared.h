// The stored form of a cluster, which the importer writes and shaders read.
//
// A cluster is a header and its streams, in one run of 32-bit words that starts on a 16-byte boundary. It holds no
// address, so the page that it lies in can be moved or dropped.
#ifndef ASSET_CLUSTER_SHARED_H
#define ASSET_CLUSTER_SHARED_H

#include "base/shared.h"

#define CLUSTER_MAX_TRIANGLES 128u
#define CLUSTER_MAX_VERTICES 128u
#define CLUSTER_PAGE_BYTES (128u << 10u) // No page is longer.

// Positions lie on one grid for the whole mesh, whose step is a power of two as fine as a float is at the mesh's
// farthest vertex. So every cluster decodes a shared vertex to the same float. A vertex is two words that hold x, y and
// z in 21 bits each from the lowest bit up, in steps from `origin`; or three floats, in a cluster too big for that.
#define CLUSTER_WIDE_POSITIONS 1u

// A UV is one word that holds u and v in 16 bits each, in steps of CLUSTER_UV_STEP from `uv_origin`; or two floats, in
// a cluster that spans too much for that. The flag for set 1 is the next bit.
#define CLUSTER_WIDE_UVS 2u
#define CLUSTER_UV_STEP (1.0f / 65536.0f)

// In a dynamic mesh, three floats for each vertex follow the positions directly: where it was when last drawn.
#define CLUSTER_HAS_PAST 8u

// In one that is skinned or morphed, a word for each does instead: its row among the mesh's bindings. A row has four
// words for each set of joints, which are four numbers and then four weights in 16 bits each; and six floats for each
// morph target, which move the position and the normal.
#define CLUSTER_HAS_BINDINGS 16u
#define BINDING_SET_WORDS 4u
#define BINDING_TARGET_WORDS 6u

// Triangles follow the header, one word each: three vertex numbers in the low three bytes.
#define CLUSTER_HEADER_WORDS 12u

GPU_STRUCT(cluster_header)
{
    float3 origin;
    float step;
    uint counts; // Vertices in bits 0-7, triangles in bits 8-15, flags from bit 16.

    // Where each stream starts, in words from the header's start, as two 16-bit numbers a field, the first in the low
    // bits. 0 is an absent stream. Positions and UVs start on even words.
    uint positions_and_normals; // A normal is an octahedral direction in two snorm16. Without them, faces are flat.
    uint tangents_and_colors;   // A tangent is the same, with bit 0 set if w is negative. A colour is four half floats.
    uint uvs;                   // Sets 0 and 1.
    float2 uv_origin[2];
};
GPU_READ_ONLY_POINTER_TYPE(cluster_header, 16);

// How far a simplified group may be from the full mesh, and where. All are in the mesh's units.
GPU_STRUCT(lod_error)
{
    float3 centre;
    float radius;
    float error;
    float longest_edge; // Of its triangles, which stay straight where a wave bends the full mesh.
};

#define LOD_NEVER_FINE 1e30f // The coarser error of a cluster that nothing replaces.

#define CLUSTER_NO_CONE (127u << 24u) // A cutoff of 1.

#define CLUSTER_PLACE(page, offset_bytes) ((page) * (CLUSTER_PAGE_BYTES / 16u) + (offset_bytes) / 16u)
#define CLUSTER_PAGE(bounds) ((bounds).place / (CLUSTER_PAGE_BYTES / 16u))
#define CLUSTER_OFFSET_BYTES(bounds) ((bounds).place % (CLUSTER_PAGE_BYTES / 16u) * 16u)

// What culling needs. It stays resident whether or not the cluster's page is.
//
// An error is fine in a view if it spans no more than the allowed pixels at its sphere's nearest point. A cluster is
// drawn when its own error is fine and the coarser one is not. The clusters of a group share `coarser`, which is the
// `own` of the clusters that they were simplified to; it is never the smaller error or edge,
// and its sphere holds theirs.
GPU_STRUCT(cluster_bounds)
{
    float3 centre;
    float radius;
    lod_error own; // 0 at full detail, and only there.
    lod_error coarser;
    uint cone;  // Four snorm8: meshoptimizer's axis and cutoff, for its test that uses the bounding sphere.
    uint place; // Its page among the mesh's own, and its offset there.
    uint triangle_count;
    uint level; // How many simplifications it is from full detail.
};
GPU_READ_ONLY_POINTER_TYPE(cluster_bounds, 16);

#endif
