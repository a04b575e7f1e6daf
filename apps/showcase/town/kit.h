// What the town is built of, and the other places too.
#ifndef SHOWCASE_TOWN_KIT_H
#define SHOWCASE_TOWN_KIT_H

#include "showcase/flora/flora.h"
#include "showcase/folk/crane.h"
#include "showcase/folk/villager.h"
#include "showcase/town/house.h"
#include "showcase/town/lantern.h"

typedef enum house_kind {
    TALL_STEPPED,
    WIDE_STEPPED,
    BALCONIED,
    LOW_SHOP,
    TEAHOUSE,
    GRAND_TEAHOUSE,
    DISTANT_STEPPED,
    DISTANT_GABLED,
    DISTANT_COTTAGE,
    DISTANT_HALL,
    HOUSE_KINDS,
} house_kind;

extern const house_plan house_plans[HOUSE_KINDS];

typedef struct town_kit {
    town_palette palette;
    lantern_kit lanterns;
    const flora_kit *trees;
    model_prefab houses[HOUSE_KINDS];
    model_prefab bridge, boat, pagoda, pavilion, post;
    model_prefab villagers[VILLAGER_KINDS], cranes[CRANE_POSES];
    surface_look hide; // Plain and dull, for animals that are coloured by their vertices.
} town_kit;

// The kit points into itself, and so cannot be copied.
void town_kit_make(town_kit *kit, const flora_kit *flora);

// With no `ship`, it is a sampan with its lantern and its boatman.
void boat_moor(const town_kit *kit, ql_object water, placement where, const model_prefab *ship);

#endif
