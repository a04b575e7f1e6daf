// Sorts lamps by range and place.
#include "scene/lamp_order.h"

#include "base/morton.h"

enum {
    STRAY_SHARE = 32 // One lamp in this many may be out of place.
};

bool lamp_order_reserve(lamp_order *order, uint32_t count)
{
    if (!ARRAY_RESERVE(order->homes, count) || !ARRAY_RESERVE(order->strays, count) ||
        !table_extend(&order->places, count))
        return false;

    for (uint32_t lamp = order->homes.count; lamp < count; lamp++) {
        ((uint2 *)table_edit(&order->places, lamp))->x = lamp;
        order->homes.items[order->homes.count++] = (lamp_home){.is_astray = true};
        order->strays.items[order->strays.count++].lamp = lamp;
    }
    return true;
}

void lamp_order_note(lamp_order *order, uint32_t lamp, ql_point position, float range_m)
{
    lamp_home *home = &order->homes.items[lamp];
    if (!home->is_astray) {
        // One with no range reaches far, so its place matters little.
        bool is_near = range_m == 0 || glms_vec3_norm(point_offset(position, home->position)) <= 2 * range_m;
        if (is_near && range_m <= 2 * home->range_m && home->range_m <= 2 * range_m)
            return;
        order->strays.items[order->strays.count++].lamp = lamp;
    }
    *home = (lamp_home){position, .range_m = range_m, .is_astray = true};
}

static int by_key(const void *first, const void *second)
{
    const sorted_lamp *a = first;
    const sorted_lamp *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->lamp > b->lamp) - (a->lamp < b->lamp);
}

static uint32_t lamp_at(const lamp_order *order, uint32_t place)
{
    return ((const uint2 *)table_row(&order->places, place))->x;
}

static void put_lamp(lamp_order *order, uint32_t place, uint32_t lamp)
{
    if (lamp_at(order, place) != lamp)
        ((uint2 *)table_edit(&order->places, place))->x = lamp;
}

// The strays are taken out, sorted, and merged back in from the far end.
void lamp_order_mend(lamp_order *order)
{
    lamp_home *homes = order->homes.items;
    sorted_lamp *strays = order->strays.items;
    if (order->strays.count <= order->homes.count / STRAY_SHARE)
        return;

    uint32_t kept = 0;
    for (uint32_t place = 0; place < order->homes.count; place++)
        if (!homes[lamp_at(order, place)].is_astray)
            put_lamp(order, kept++, lamp_at(order, place));

    for (uint32_t i = 0; i < order->strays.count; i++) {
        lamp_home *home = &homes[strays[i].lamp];
        const double centre[] = {home->position.x, home->position.y, home->position.z};
        strays[i].key = home->key = morton_key(centre, or_default(home->range_m, 1));
        home->is_astray = false;
    }
    qsort(strays, order->strays.count, sizeof *strays, by_key);

    for (uint32_t place = order->homes.count; order->strays.count > 0;) {
        bool takes_kept = kept > 0 && homes[lamp_at(order, kept - 1)].key > strays[order->strays.count - 1].key;
        put_lamp(order, --place, takes_kept ? lamp_at(order, --kept) : strays[--order->strays.count].lamp);
    }
}

void lamp_order_free(lamp_order *order, gpu *device)
{
    table_free(&order->places, device);
    ARRAY_FREE(order->homes);
    ARRAY_FREE(order->strays);
}
