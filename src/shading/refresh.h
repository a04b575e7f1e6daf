// Spreads the remaking of something that follows the sky over several frames.
#pragma once

#include "base/maths.h"

// Starts zeroed.
typedef struct refresh {
    uint64_t shape, drift;
    uint32_t next, left;
} refresh;

// Hashes of what it is made from.
typedef struct refresh_cause {
    uint64_t shape; // A change of this remakes all at once.
    uint64_t drift; // One of this remakes a part in each frame,
    bool is_sudden; // unless the frame is a still, or the change is large.
} refresh_cause;

typedef struct refresh_parts {
    uint32_t first, count;
} refresh_parts;

static inline refresh_parts refresh_step(refresh *state, refresh_cause cause, uint32_t part_count)
{
    bool is_reshaped = cause.shape != state->shape;
    uint32_t left = is_reshaped || cause.drift != state->drift ? part_count : state->left;
    refresh_parts parts = {state->next, MIN(left, 1)};
    if (left > 0 && (is_reshaped || cause.is_sudden))
        parts = (refresh_parts){0, part_count};
    *state =
        (refresh){cause.shape, cause.drift, (parts.first + parts.count) % part_count, left - MIN(parts.count, left)};
    return parts;
}
