// A mesh's bounding-volume hierarchy: an array of nodes, of which the first is the root, and an array of words that
// holds its full-detail triangles. Neither holds an address, so both can be copied to a GPU as they are.
//
// Boxes are quantised as in Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed
// Wide BVHs" (2017). The upper nodes sort the mesh's clusters, and the lower ones each cluster's triangles.
#ifndef ASSET_BVH_SHARED_H
#define ASSET_BVH_SHARED_H

#include "base/shared.h"

#define BVH_WIDTH 4u
#define BVH_MOST_PENDING 160u // A walk that goes depth first has no more children waiting.

// A child is 0 for none, or a node's index, or one of these with an offset among the words.
#define BVH_LEAF (1u << 31u)    // The offset is its first triangle's.
#define BVH_UNBUILT (1u << 30u) // The offset is a cluster's, which has no nodes yet. A finished tree has none.
#define BVH_OFFSET(child) ((child) & (BVH_UNBUILT - 1u))

GPU_STRUCT(bvh_node)
{
    float3 origin;
    float3 step;
    uint low[3], high[3]; // For each axis, a byte for each child, the first lowest: its box, in steps from `origin`.
    uint children[BVH_WIDTH];
};
GPU_READ_ONLY_POINTER_TYPE(bvh_node, 16);

// Among the words, it is followed by its triangles, and then by its positions, which are as in cluster_shared.h.
GPU_STRUCT(bvh_cluster)
{
    float3 origin;
    float step;  // 0 if its positions are wide.
    uint counts; // Vertices in bits 0-7, and triangles in bits 8-15.
    uint place;  // Of the cluster that is drawn, whose vertices have the same numbers and all their attributes.
};
#define BVH_CLUSTER_WORDS 6u

// A triangle is one word: three vertex numbers in the low three bytes, and then these.
#define BVH_TRIANGLES_BEFORE(word) ((word) >> 24u & 127u) // In its cluster, which is found by stepping back.
#define BVH_LAST_IN_LEAF (1u << 31u)

#endif
