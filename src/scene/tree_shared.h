// The spatial tree, as the GPU has it: nodes hold leaves, and leaves hold instances.
#ifndef SCENE_TREE_SHARED_H
#define SCENE_TREE_SHARED_H

#include "scene/scene_shared.h"

#define BRANCH_WIDTH 64u

// A node or a leaf.
GPU_STRUCT(gpu_branch)
{
    uint count;
    uint unused;
    uint children[BRANCH_WIDTH];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_branch, 8);

GPU_STRUCT(gpu_box)
{
    int3 cell;
    float3 centre;
    float3 half_size;
    uint flags; // Those that any instance in it has.
    uint2 unused;
};
GPU_POINTER_TYPE(gpu_box, 16);

GPU_STRUCT(gpu_tree)
{
    GPU_POINTER(gpu_branch) branches;
    GPU_POINTER(gpu_box) boxes; // Round each branch.
};

#define REFIT_LEAVES 0u
#define REFIT_NODES 1u

GPU_STRUCT(refit_params)
{
    gpu_scene scene;
    gpu_tree tree;
    GPU_POINTER(uint) stale;
    uint stale_count;
    uint unused;
};

#endif
