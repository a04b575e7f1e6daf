// Growable arrays. A zeroed array is empty and valid.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define ARRAY(type)               \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

typedef ARRAY(uint32_t) index_list;

// Makes room for `wanted` items in all; new room is zeroed. False, with the array unchanged, when memory runs out.
#define ARRAY_RESERVE(array, wanted) \
    ((wanted) <= (array).capacity || \
     array_grow((void *)&(array).items, &(array).capacity, (wanted), sizeof(__typeof__(*(array).items))))

// Appends a value. False when memory runs out.
#define ARRAY_PUSH(array, ...) \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1) && ((array).items[(array).count++] = (__VA_ARGS__), true))

// Removes an item by moving the last one into its place.
#define ARRAY_SWAP_REMOVE(array, index) ((array).items[index] = (array).items[--(array).count])

#define ARRAY_FREE(array) (memory_free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

bool array_grow(void *address_of_items, uint32_t *capacity, size_t wanted, size_t item_size);
