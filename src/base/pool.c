// Pools of items with generations and reference counts.
#include "base/pool.h"

#include "base/system.h"

#include <string.h>

uint32_t pool_add(pool *items)
{
    if (items->free_slots.count == 0) {
        size_t wanted = (size_t)items->slots.count + 1;
        bool has_room = wanted <= items->item_capacity ||
                        array_grow((void *)&items->items, &items->item_capacity, wanted, items->item_size);

        // Generations start from a hash of the pool's address and the time, so that the ids of another pool, or of one
        // that had this address before, do not fit this one.
        uint64_t origin = (uintptr_t)items + (uint64_t)(system_clock_ms() * 1e6);
        uint32_t generation = (uint32_t)(origin * 0x9E3779B97F4A7C15U >> 32U);
        if (!has_room || !ARRAY_RESERVE(items->free_slots, wanted) ||
            !ARRAY_PUSH(items->slots, (pool_slot){.generation = generation}))
            return NO_INDEX;
        items->free_slots.items[items->free_slots.count++] = items->slots.count - 1;
    }

    uint32_t index = items->free_slots.items[--items->free_slots.count];
    items->slots.items[index].references = 1;
    memset(pool_at(items, index), 0, items->item_size);
    return index;
}

bool pool_release(pool *items, uint32_t index)
{
    if (--items->slots.items[index].references > 0)
        return false;

    pool_end_id(items, index);
    items->free_slots.items[items->free_slots.count++] = index; // pool_add made room.
    return true;
}

uint64_t pool_id(const pool *items, uint32_t index)
{
    return index == NO_INDEX ? 0 : (uint64_t)items->slots.items[index].generation << 32U | (index + 1);
}

uint32_t pool_find(const pool *items, uint64_t id)
{
    uint32_t index = (uint32_t)id - 1;
    return index < items->slots.count && pool_is_live(items, index) && pool_id(items, index) == id ? index : NO_INDEX;
}

void pool_end_id(pool *items, uint32_t index)
{
    items->slots.items[index].generation++;
}

void pool_free(pool *items)
{
    memory_free(items->items);
    ARRAY_FREE(items->slots);
    ARRAY_FREE(items->free_slots);
    *items = (pool){.item_size = items->item_size};
}
