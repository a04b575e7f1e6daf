// The one world that all the shots are taken in. places.h is its map.
#ifndef SHOWCASE_WORLD_H
#define SHOWCASE_WORLD_H

#include "showcase/cave/pearl.h"
#include "showcase/homestead/night_sky.h"

// The sizes that it comes in.
enum {
    WORLD_EMPTY,
    WORLD_PEOPLED, // With the traveller, her animals, their painted sky and the tour.
};

// What can be changed in the world that was built last. Those that its size leaves out are zero.
typedef struct world_cast {
    water_list waters;
    shining_pearl pearl;
    ql_object traveller;
    night_sky sky;
} world_cast;

void world_build(demo_stage *stage, uint32_t size);
world_cast *world_last_cast(void);

#endif
