// The town's houses. Each stands on the origin with its front to +Z, and has hooks for its lanterns.
#ifndef SHOWCASE_TOWN_HOUSE_H
#define SHOWCASE_TOWN_HOUSE_H

#include "showcase/town/palette.h"

typedef enum house_style {
    HOUSE_STEPPED, // Between two stepped "horse-head" fire walls.
    HOUSE_GABLED,  // Under a roof that overhangs its gables.
    HOUSE_HALL,    // All timber, with a hipped roof to every storey.
} house_style;

typedef struct house_plan {
    house_style style;
    float width_m, depth_m;
    int storeys;
    bool is_distant; // Coarser tiles, and fewer and larger lanterns.
} house_plan;

model_prefab house_model(const town_palette *palette, house_plan plan, uint32_t seed);

// Places one with its own colours of limewash, tile and timber, and with no lanterns.
void house_place_weathered(const town_palette *palette, const model_prefab *house, placement where, uint32_t *random);

#endif
