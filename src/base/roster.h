// Unordered arrays whose items are found by their member `object`. A zeroed roster is empty and valid.
#pragma once

#include "base/map.h"

#define ROSTER(type)              \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
        index_map places;         \
    }

// NO_INDEX if it is not among them.
#define ROSTER_FIND(roster, key) map_find(&(roster).places, key)

// Appends an item whose object is not among them. False when memory runs out.
#define ROSTER_ADD(roster, ...)                                                                   \
    (ARRAY_PUSH(roster, __VA_ARGS__) &&                                                           \
     (map_set(&(roster).places, (roster).items[(roster).count - 1].object, (roster).count - 1) || \
      ((roster).count--, false)))

// The last item moves into its place.
#define ROSTER_REMOVE(roster, place)                                              \
    (map_set(&(roster).places, (roster).items[(roster).count - 1].object, place), \
     map_remove(&(roster).places, (roster).items[place].object), ARRAY_SWAP_REMOVE(roster, place))

#define ROSTER_FREE(roster) (map_free(&(roster).places), ARRAY_FREE(roster))
