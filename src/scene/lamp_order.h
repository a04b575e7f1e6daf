// The rows of the lamps' table, in an order that keeps neighbours together. Binning is right in any order and fast in
// this one, so it is mended only when enough lamps are new or have strayed.
#pragma once

#include "scene/table.h"

typedef struct lamp_home {
    ql_point position; // Where the lamp was when it was last sorted.
    uint64_t key;
    float range_m;
    bool is_astray;
} lamp_home;

typedef struct sorted_lamp {
    uint64_t key;
    uint32_t lamp;
} sorted_lamp;

typedef struct lamp_order {
    table places;           // A uint2 for each, whose x is a row of the lamps' table.
    ARRAY(lamp_home) homes; // By that row.
    ARRAY(sorted_lamp) strays;
} lamp_order;

// Makes room for rows below `count`, so that nothing else here can fail.
bool lamp_order_reserve(lamp_order *order, uint32_t count);

// For a lamp that is new or has changed.
void lamp_order_note(lamp_order *order, uint32_t lamp, ql_point position, float range_m);

// Called once a frame, before `places` is uploaded.
void lamp_order_mend(lamp_order *order);
void lamp_order_free(lamp_order *order, gpu *device);
