// A closed room, 4 x 3 x 5 m inside, on a ground that runs on under its 15 cm walls.
#pragma once

#include "props.h"
#include "shot.h"

// `origin` is the middle of its floor.
void add_room(ql_material material, vector origin);

// From near one corner toward the opposite one.
ql_view *add_room_view(uint32_t side_px, vector origin);
