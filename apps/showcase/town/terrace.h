// A paved platform on masonry walls: a quay, a causeway, or a house's footing on a cliff.
#ifndef SHOWCASE_TOWN_TERRACE_H
#define SHOWCASE_TOWN_TERRACE_H

#include "showcase/town/palette.h"

enum {
    RAIL_FRONT = 1, // +Z
    RAIL_RIGHT = 2,
    RAIL_BACK = 4,
    RAIL_LEFT = 8,
};

typedef struct terrace_plan {
    vec2s half_size_m;
    float depth_m; // Of its walls, which lean in toward the top.
    float dry_m;   // Further down, weed darkens them.
    uint32_t rails;
} terrace_plan;

// Its paving is centred on the origin.
model_prefab terrace_model(const town_palette *palette, terrace_plan plan);

#endif
