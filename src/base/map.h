// Hash maps from 64-bit keys to indices. A zeroed map is empty and valid.
#pragma once

#include "base/pool.h"

typedef struct index_map {
    struct map_slot *slots;
    uint32_t count, capacity;
} index_map;

// NO_INDEX if the key is absent.
uint32_t map_find(const index_map *map, uint64_t key);

// False when memory runs out, which it cannot if the key is there.
bool map_set(index_map *map, uint64_t key, uint32_t index);
void map_remove(index_map *map, uint64_t key);
void map_free(index_map *map);
