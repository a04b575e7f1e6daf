// A skinned or morphed instance, as the GPU has it.
#ifndef SCENE_SKIN_SHARED_H
#define SCENE_SKIN_SHARED_H

#include "base/shared.h"

GPU_STRUCT(skin_row)
{
    float4 value;
};
GPU_READ_ONLY_POINTER_TYPE(skin_row, 16);

#define SKIN_LINEAR 0u
#define SKIN_DUAL 1u
#define SKIN_CLOTH 2u // Each vertex has a joint to itself. The bindings are a table of weave_key that finds it.

// A palette has three rows for each joint, and then its morph targets' weights. A joint takes the mesh's space to
// itself, about the chief joint. It is a matrix; or a rotation, its dual part, and a scale that comes first.
GPU_STRUCT(gpu_skin)
{
    gpu_address bindings;
    GPU_POINTER(skin_row) now;
    GPU_POINTER(skin_row) last;   // In the step before the instance's last move.
    uint set_count, target_count; // In each of the bindings' rows.
    uint joint_count;
    uint kind;
    uint node_number;
    uint key_mask;
};
GPU_READ_ONLY_POINTER_TYPE(gpu_skin, 16);

#endif
