// Growable arrays.
#include "base/array.h"

#include "base/system.h"

#include <string.h>

bool array_grow(void *address_of_items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t grown = (size_t)*capacity + *capacity / 2 + 8;
    if (grown < wanted || grown > UINT32_MAX)
        grown = wanted;
    if (grown > UINT32_MAX || grown > SIZE_MAX / item_size)
        return false;

    char *items;
    memcpy(&items, address_of_items, sizeof items);
    items = memory_resize(items, grown * item_size);
    if (!items)
        return false;

    system_expect_scattered_use(items, grown * item_size);
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(address_of_items, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
