// A sorted list of free ranges.
#include "base/ranges.h"

#include "base/maths.h"

#include <string.h>

static bool insert_at(ranges *span, uint32_t index, range added)
{
    if (!ARRAY_RESERVE(span->free, span->free.count + 1))
        return false;

    range *place = &span->free.items[index];
    memmove(place + 1, place, (span->free.count++ - index) * sizeof *place);
    *place = added;
    return true;
}

static void remove_at(ranges *span, uint32_t index)
{
    range *place = &span->free.items[index];
    memmove(place, place + 1, (--span->free.count - index) * sizeof *place);
}

bool ranges_take(ranges *span, uint64_t size, uint64_t alignment, uint64_t *start)
{
    for (uint32_t i = 0; i < span->free.count; i++) {
        range found = span->free.items[i];
        uint64_t aligned = align_up(found.start, alignment);
        uint64_t end = found.start + found.size;
        if (aligned + size > end)
            continue;

        if (aligned + size < end && !insert_at(span, i + 1, (range){aligned + size, end - aligned - size}))
            return false;
        span->free.items[i].size = aligned - found.start;
        if (aligned == found.start)
            remove_at(span, i);
        *start = aligned;
        return true;
    }
    return false;
}

bool ranges_give(ranges *span, uint64_t start, uint64_t size)
{
    uint32_t index = 0;
    while (index < span->free.count && span->free.items[index].start < start)
        index++;
    if (!insert_at(span, index, (range){start, size}))
        return false;

    range *items = span->free.items;
    if (index + 1 < span->free.count && start + size == items[index + 1].start) {
        items[index].size += items[index + 1].size;
        remove_at(span, index + 1);
    }
    if (index > 0 && items[index - 1].start + items[index - 1].size == start) {
        items[index - 1].size += items[index].size;
        remove_at(span, index);
    }
    return true;
}

void ranges_free(ranges *span)
{
    ARRAY_FREE(span->free);
}
