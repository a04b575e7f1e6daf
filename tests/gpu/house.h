// A furnished house of 3 x 3 rooms, with cycles of doorways, windows, and posts round it.
#pragma once

#include "props.h"

#define ROOM_M 4.0 // Rooms are this wide between the middles of their walls.
#define STOREY_M 3.0

enum {
    ROOMS_ALONG = 3,
    MOST_OPENINGS = 2 * ROOMS_ALONG * (ROOMS_ALONG + 1),
};

typedef struct house {
    vector origin; // The floor's least corner.
    ql_quat rotation;
    double cell_growth_m; // At each face. At 0 the cells meet; below it they leave gaps.

    ql_mesh cube;
    ql_material plaster;
    uint32_t opening_count;
    struct {
        ql_portal portal;
        vector centre, size;
    } openings[MOST_OPENINGS];
} house;

// The first three fields are given.
void build_house(house *built);
vector house_point(const house *built, vector in_house);
ql_object add_house_box(const house *built, vector centre, vector size);

// Fills an opening with a door that lies wholly to one side of its portal, and closes the portal.
void shut_opening(const house *built, uint32_t opening);
