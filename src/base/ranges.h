// Hands out ranges of a span of numbers, first fit, and merges them as they come back.
#pragma once

#include "base/array.h"

typedef struct range {
    uint64_t start, size;
} range;

// A zeroed one has nothing to give: `ranges_give` it the whole span first.
typedef struct ranges {
    ARRAY(range) free; // Sorted, and never adjacent.
} ranges;

bool ranges_take(ranges *span, uint64_t size, uint64_t alignment, uint64_t *start);

// False if memory runs out, and the range is then lost.
bool ranges_give(ranges *span, uint64_t start, uint64_t size);
void ranges_free(ranges *span);
