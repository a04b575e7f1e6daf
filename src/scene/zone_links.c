// Works out which zones join from where they are. Every doubt is settled by joining them, which costs culling and never
// changes the picture.
#include "scene/zones.h"

#include "shading/portals_shared.h"

#define ONE_SPACE_OVERLAP_M 0.5f // Rooms that overlap by less share a wall.
#define SEAM_M 0.01f             // Rooms this close leave no gap.

enum {
    MOST_COVERING_ROOMS = 16,
    MOST_SAMPLES_ALONG = 64,
};

uint32_t zones_next_room(const zone_set *zones, const turned_box *box, uint32_t *cursor)
{
    ql_bounds bounds = box_bounds(box);
    uint32_t index;
    do
        index = box_tree_next(&zones->space, cursor, box_overlaps, &bounds);
    while (index != NO_INDEX &&
           (zone_at(zones, index)->is_portal || !boxes_overlap(&zone_at(zones, index)->box, box, 0)));
    return index;
}

typedef struct cover {
    const turned_box *rooms[MOST_COVERING_ROOMS];
    uint32_t count;
} cover;

static bool is_covered(const cover *near, ql_point point)
{
    for (uint32_t i = 0; i < near->count; i++)
        if (box_holds_point(near->rooms[i], point, SEAM_M))
            return true;
    return false;
}

// Rooms are convex, so one that holds both ends of a line holds it all.
static bool is_line_covered(const cover *near, ql_point middle, float3 half, uint32_t steps)
{
    for (uint32_t i = 0; i < near->count; i++)
        if (box_holds_point(near->rooms[i], point_add_scaled(middle, half, -1), SEAM_M) &&
            box_holds_point(near->rooms[i], point_add_scaled(middle, half, 1), SEAM_M))
            return true;

    for (uint32_t step = 0; step <= steps; step++)
        if (!is_covered(near, point_add_scaled(middle, half, 2.0 * step / steps - 1)))
            return false;
    return true;
}

// A gap that samples this far apart miss is harmless, since all that is in it counts as in a room beside it.
bool zones_leave_gap(const zone_set *zones, const turned_box *box)
{
    cover near = {0};
    for (uint32_t cursor = 1, index; (index = zones_next_room(zones, box, &cursor)) != NO_INDEX;) {
        if (box_holds_box(&zone_at(zones, index)->box, box))
            return false;
        if (near.count < MOST_COVERING_ROOMS)
            near.rooms[near.count++] = &zone_at(zones, index)->box;
    }

    uint32_t steps[3];
    for (int axis = 0; axis < 3; axis++) {
        float wanted = ceilf(glms_vec3_norm(box->half_axes[axis]) / ZONE_TOLERANCE_M);
        if (wanted > MOST_SAMPLES_ALONG)
            return true;
        steps[axis] = (uint32_t)MAX(wanted, 1);
    }
    for (uint32_t x = 0; x <= steps[0]; x++) {
        ql_point row = point_add_scaled(box->centre, box->half_axes[0], 2.0 * x / steps[0] - 1);
        for (uint32_t z = 0; z <= steps[2]; z++)
            if (!is_line_covered(&near, point_add_scaled(row, box->half_axes[2], 2.0 * z / steps[2] - 1),
                                 box->half_axes[1], steps[1]))
                return true;
    }
    return false;
}

// The part of a portal from `from` to `to` in its z. Its rim is left out, so that it does not join the room under a
// door or beside a window.
static turned_box portal_slice(const zone *portal, float from, float to)
{
    float3 shares = {{0, 0, fabsf(to - from) / 2}};
    for (int axis = 0; axis < 2; axis++)
        shares.raw[axis] = fmaxf(1 - ZONE_TOLERANCE_M * glms_vec3_norm(portal->box.rows[axis]), 0.8f);
    return box_part(&portal->box, (float3){{0, 0, (from + to) / 2}}, shares);
}

// A room with no box stands for the outdoors.
static bool reaches(const zone_set *zones, const turned_box *room, turned_box slice)
{
    return room ? boxes_overlap(room, &slice, 0) : zones_leave_gap(zones, &slice);
}

// A room that ends a little past the portal's plane is still on one side of it.
static uint32_t sides_of(const zone_set *zones, const zone *portal, const turned_box *room)
{
    uint32_t sides = (reaches(zones, room, portal_slice(portal, 0.6f, 1)) ? SIDE_FRONT : 0) |
                     (reaches(zones, room, portal_slice(portal, -1, -0.6f)) ? SIDE_BACK : 0);
    return sides || !reaches(zones, room, portal_slice(portal, -0.6f, 0.6f)) ? sides : SIDES_BOTH;
}

static uint32_t sides_between(const zone_set *zones, const zone *first, const zone *second)
{
    if (first->is_portal != second->is_portal)
        return first->is_portal ? sides_of(zones, first, &second->box) : sides_of(zones, second, &first->box);
    return !first->is_portal && boxes_overlap(&first->box, &second->box, ONE_SPACE_OVERLAP_M) ? SIDES_BOTH : 0;
}

const zone *zones_linked(zone_set *zones, uint32_t index)
{
    zone *own = zone_at(zones, index);
    if (own->linked_in == zones->epoch)
        return own;

    own->links.count = 0;
    const ql_bounds *bounds = &zones->space.items.items[index].box;
    for (uint32_t node = 1, other; (other = box_tree_next(&zones->space, &node, box_overlaps, bounds)) != NO_INDEX;) {
        uint32_t sides = other == index ? 0 : sides_between(zones, own, zone_at(zones, other));
        if (sides && !ARRAY_PUSH(own->links, (zone_link){other, sides}))
            return NULL;
    }
    own->outdoor_sides = own->is_portal ? sides_of(zones, own, NULL) : 0;
    own->linked_in = zones->epoch;
    return own;
}
