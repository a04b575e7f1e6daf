// Gathers clusters into the groups that are simplified together.
#pragma once

#include "base/arena.h"
#include "base/maths.h"

typedef struct group_member {
    float3 centre;
    uint32_t triangle_count; // 0 keeps it out of every group.
} group_member;

// Two members, and the number of points that they share. A pair may be listed many times.
typedef struct group_link {
    uint32_t members[2];
    float weight;
} group_link;

typedef struct grouping {
    const group_member *members;
    uint32_t member_count;
    group_link *links; // Overwritten.
    uint32_t link_count;
    uint32_t usual_triangles; // In a group. None has more than twice as many.

    // The result: group i is `order` from starts[i] up to starts[i + 1].
    uint32_t *order, *starts;
    uint32_t group_count;
} grouping;

// False when memory runs out.
bool grouping_run(grouping *groups, arena *memory);
