// The visibility buffer: for each pixel of each view, 32 bits of depth, 25 of visible-cluster slot and 7 of triangle.
// 0 is sky.
#ifndef SHADING_VISIBILITY_SHARED_H
#define SHADING_VISIBILITY_SHARED_H

#include "base/shared.h"

#define VISIBILITY_TRIANGLE_BITS 7u
#define VISIBILITY_SLOTS (1u << 25u)

GPU_STRUCT(visible_cluster)
{
    gpu_address data;
    uint instance;
    uint view_and_flags; // The view's index in the low half, and the instance's flags in the high.
};
GPU_POINTER_TYPE(visible_cluster, 16);

#endif
