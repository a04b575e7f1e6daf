// A world's zones, which are its rooms and portals; and which of them join.
#pragma once

#include "asset/zone.h"
#include "base/box.h"
#include "base/box_tree.h"
#include "scene/table.h"

// About a wall's thickness. A portal's box reaches this far past each of its faces.
#define ZONE_REACH_M 0.3f

enum {
    MOST_ZONES = 1000000,

    // A portal's sides. Its z points to the front.
    SIDE_FRONT = 1,
    SIDE_BACK = 2,
    SIDES_BOTH = 3,
};

typedef struct zone_link {
    uint32_t zone;
    uint32_t sides; // Of whichever is the portal, on which the room lies. Both, between two rooms.
} zone_link;

typedef struct zone {
    turned_box box;
    bool is_portal, is_open, is_in_model;
    uint32_t next;      // Of the same object.
    ql_transform given; // Its descriptor, unless it is in a model. The scale is the size.

    // Worked out when first needed, and good while `linked_in` is the set's epoch.
    uint32_t linked_in;
    uint32_t outdoor_sides; // Of a portal.
    ARRAY(zone_link) links;

    // The walk that last reached it, and its place in that walk's list.
    uint64_t reached_in;
    uint32_t reached_at;
} zone;

typedef struct zone_set {
    pool items;
    box_tree space;
    table zone_table, node_table;
    uint32_t room_count;
    uint32_t epoch;
    uint64_t walk_count;
} zone_set;

void zones_init(zone_set *zones);
void zones_free(zone_set *zones, gpu *device);

static inline zone *zone_at(const zone_set *zones, uint32_t index)
{
    return pool_at(&zones->items, index);
}

// NO_INDEX on failure.
uint32_t zones_add(zone_set *zones, const zone_source *source, ql_error *error);
void zones_move(zone_set *zones, uint32_t index, const affine *world_from_cube);
void zones_remove(zone_set *zones, uint32_t index);

// The same for a model's zones, chained in its order from `*first`. After a failure, the chain must still be removed.
bool zones_add_chain(zone_set *zones, const zone_source *sources, uint32_t count, const affine *world_from_model,
                     uint32_t *first, ql_error *error);
void zones_remove_chain(zone_set *zones, uint32_t first);

// Brings the tree and the GPU's copies up to date. What follows may be used only after this.
void zones_upload(zone_set *zones, graph *frame, graph_buffer uploads);

// The zone, with its links and outdoor sides worked out. NULL when memory runs out.
const zone *zones_linked(zone_set *zones, uint32_t index);

// Gives the rooms that touch a box, one a call, then NO_INDEX. `*cursor` starts at 1.
uint32_t zones_next_room(const zone_set *zones, const turned_box *box, uint32_t *cursor);

// Whether some of the box may lie in no room.
bool zones_leave_gap(const zone_set *zones, const turned_box *box);
