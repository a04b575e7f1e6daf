// Lists that shaders append to, and that then drive a dispatch or a draw.
#ifndef SHADING_LIST_SHARED_H
#define SHADING_LIST_SHARED_H

#include "base/shared.h"

// A dimension of a dispatch may end at 65,535 groups, so groups are folded into rows of this many.
#define LIST_GROUPS_IN_A_ROW 512u
#define LIST_TRIANGLES_PER_INSTANCE 128u

GPU_STRUCT(gpu_list)
{
    uint3 groups; // VkDispatchIndirectCommand.
    uint wanted;  // Every append, counted whether or not it fitted.
    uint4 draw;   // VkDrawIndirectCommand, with an instance for each group.
    gpu_address items;
    uint capacity;
    uint items_per_group;
};
GPU_POINTER_TYPE(gpu_list, 16);

#ifndef VULKAN
// The threads of a dispatch whose groups are known on the CPU, folded as a list's are.
static inline uint3 list_threads(uint32_t groups, uint32_t threads_in_a_group)
{
    uint32_t in_a_row = groups < LIST_GROUPS_IN_A_ROW ? groups : LIST_GROUPS_IN_A_ROW;
    return (uint3){in_a_row * threads_in_a_group, (groups + LIST_GROUPS_IN_A_ROW - 1) / LIST_GROUPS_IN_A_ROW, 1};
}

static inline gpu_list list_empty(gpu_address items, uint32_t capacity, uint32_t items_per_group)
{
    return (gpu_list){{0, 0, 1}, 0, {3 * LIST_TRIANGLES_PER_INSTANCE, 0, 0, 0}, items, capacity, items_per_group};
}
#endif

#endif
