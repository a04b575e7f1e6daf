// Linear probing, at most half full, with deletion by shifting back.
#include "base/map.h"

typedef struct map_slot {
    uint64_t key;
    uint32_t number; // The index plus one; 0 in a free slot.
} map_slot;

static uint32_t home_of(const index_map *map, uint64_t key)
{
    return (uint32_t)((key ^ key >> 32U) * 0x9E3779B97F4A7C15U >> 32U) & (map->capacity - 1);
}

// The key's slot, or the free one that it would take.
static map_slot *slot_for(const index_map *map, uint64_t key)
{
    uint32_t at = home_of(map, key);
    while (map->slots[at].number && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->slots[at];
}

uint32_t map_find(const index_map *map, uint64_t key)
{
    return map->count ? slot_for(map, key)->number - 1 : NO_INDEX;
}

static bool grow(index_map *map)
{
    index_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.slots = larger.capacity ? memory_zeroed(larger.capacity, sizeof(map_slot)) : NULL;
    if (!larger.slots)
        return false;

    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].number)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    memory_free(map->slots);
    *map = larger;
    return true;
}

bool map_set(index_map *map, uint64_t key, uint32_t index)
{
    bool is_new = map_find(map, key) == NO_INDEX;
    if (is_new && map->count >= map->capacity / 2 && !grow(map))
        return false;

    *slot_for(map, key) = (map_slot){key, index + 1};
    map->count += is_new;
    return true;
}

void map_remove(index_map *map, uint64_t key)
{
    if (map_find(map, key) == NO_INDEX)
        return;

    uint32_t mask = map->capacity - 1;
    uint32_t gap = (uint32_t)(slot_for(map, key) - map->slots);
    for (uint32_t at = (gap + 1) & mask; map->slots[at].number; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - gap) & mask)) {
            map->slots[gap] = map->slots[at];
            gap = at;
        }
    }
    map->slots[gap].number = 0;
    map->count--;
}

void map_free(index_map *map)
{
    memory_free(map->slots);
    *map = (index_map){0};
}
