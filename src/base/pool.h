// Pools: items of one size in numbered slots, reached from outside by ids that go stale.
#pragma once

#include "base/array.h"

#define NO_INDEX UINT32_MAX

typedef struct pool_slot {
    uint32_t generation;
    uint32_t references; // 0 in a free slot.
} pool_slot;

// Set `item_size` and zero the rest. Items move when the pool grows, so keep indices, not pointers.
typedef struct pool {
    size_t item_size;
    char *items;
    uint32_t item_capacity;
    ARRAY(pool_slot) slots;
    ARRAY(uint32_t) free_slots;
} pool;

// The index of a new, zeroed item with one reference. NO_INDEX when memory runs out.
uint32_t pool_add(pool *items);

static inline void *pool_at(const pool *items, uint32_t index)
{
    return items->items + index * items->item_size;
}

static inline bool pool_is_live(const pool *items, uint32_t index)
{
    return items->slots.items[index].references > 0;
}

static inline void pool_retain(pool *items, uint32_t index)
{
    items->slots.items[index].references++;
}

// Drops a reference. True if it was the last: the slot is then free, and its item is intact until the next pool_add.
bool pool_release(pool *items, uint32_t index);

uint64_t pool_id(const pool *items, uint32_t index);

// NO_INDEX if the id is zero, stale or another pool's.
uint32_t pool_find(const pool *items, uint64_t id);

// Makes the slot's id stale, whatever references remain.
void pool_end_id(pool *items, uint32_t index);

void pool_free(pool *items);
