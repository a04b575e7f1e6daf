// The squares of a land that the host is told of, for its physics. They go by distance alone, so they are the same
// whatever the picture's size, the level of detail or the budget.
#pragma once

#include "scene/land/eyes.h"
#include "scene/news.h"

typedef struct told_square {
    uint2 place;
    uint32_t notice;
} told_square;

typedef struct land_squares {
    ARRAY(told_square) told;
    double due_m;  // The eyes' travel at which they must be looked at again.
    float reach_m; // At the last look.
} land_squares;

struct land;
struct scene;

// Posts those that have come within reach, and withdraws those that have left it. False when memory runs out.
bool squares_follow(struct scene *world, struct land *owner, eye_list eyes, float reach_m);

// Withdraws those that touch an area, which is from the bed's origin; or all, for NULL. They are then posted anew.
void squares_withdraw(struct scene *world, struct land *owner, const ql_bounds *area);
