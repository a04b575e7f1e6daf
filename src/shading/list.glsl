// Appending to a list, and finding a group's place in one.
#ifndef SHADING_LIST_GLSL
#define SHADING_LIST_GLSL

#include "shading/list_shared.h"

uint list_length(gpu_list_pointer list)
{
    return min(list.at[0].wanted, list.at[0].capacity);
}

uint list_group()
{
    return gl_WorkGroupID.y * LIST_GROUPS_IN_A_ROW + gl_WorkGroupID.x;
}

// For a list of tiles, each 16 bits of x and y and then its view. False for a group past the end.
bool list_tile_at(gpu_list_pointer list, inout uvec3 tile)
{
    if (list_group() >= list_length(list))
        return false;
    uvec2 item = uvec2_pointer(list.at[0].items).at[list_group()];
    tile = uvec3(item.x & 0xffff, item.x >> 16, item.y);
    return true;
}

// Reserves `count` places and returns the first, which may lie past the capacity.
uint list_reserve(gpu_list_pointer list, uint count)
{
    uint first = atomicAdd(list.at[0].wanted, count);

    uint capacity = list.at[0].capacity;
    uint per_group = list.at[0].items_per_group;
    uint before = (min(first, capacity) + per_group - 1) / per_group;
    uint after = (min(first + count, capacity) + per_group - 1) / per_group;
    uint rows = (after + LIST_GROUPS_IN_A_ROW - 1) / LIST_GROUPS_IN_A_ROW;
    if (after > before && before < LIST_GROUPS_IN_A_ROW)
        atomicMax(list.at[0].groups.x, min(after, LIST_GROUPS_IN_A_ROW));
    if (rows > (before + LIST_GROUPS_IN_A_ROW - 1) / LIST_GROUPS_IN_A_ROW)
        atomicMax(list.at[0].groups.y, rows);
    if (after > before && per_group == LIST_TRIANGLES_PER_INSTANCE)
        atomicMax(list.at[0].draw.y, after);
    return first;
}

// The same, but one thread of the subgroup speaks for all that are active, so they must name the same list.
uint list_append(gpu_list_pointer list, uint count)
{
    uint total = subgroupAdd(count);
    uint first = 0;
    if (subgroupElect() && total > 0)
        first = list_reserve(list, total);
    return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}

#endif
