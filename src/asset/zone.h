// A cell or a portal, as the importer and the API both describe it. Inside the library a cell is called a room, since
// the world's grid has cells too; and a zone is either a room or a portal.
#pragma once

#include "base/maths.h"

typedef struct zone_source {
    affine parent_from_cube; // The cube is from -1 to 1. A portal is seen through along its z, which may be flattened.
    bool is_portal;
    bool is_open;
    const char *name; // Its node's, in a model,
    uint32_t node;    // and that node.
} zone_source;
