// What grows, and where.
#ifndef SHOWCASE_FLORA_FLORA_H
#define SHOWCASE_FLORA_FLORA_H

#include "showcase/land/soils.h"

enum {
    VARIANTS = 2,
    BOULDER_KINDS = 4,
    FLOWER_KINDS = 4,
    SHRUB_KINDS = 3,
};

typedef struct flora_kit {
    demo_stage *stage;
    model_prefab willow, blossom, maple, bamboo, fir, dead_poplar;
    model_prefab camphors[VARIANTS], pines[VARIANTS], snowy_firs[VARIANTS];
    model_prefab shrubs[SHRUB_KINDS];
    model_prefab boulders[BOULDER_KINDS], snowy_boulder;
    model_prefab flowers[FLOWER_KINDS];
} flora_kit;

void flora_make(flora_kit *kit, demo_stage *stage, const soil_kit *soils);

// Places one of the boulders, on as many larger ones as it takes to reach the ground.
void flora_pile_stones(const flora_kit *kit, placement top, int kind);

// Roots a shrub, or now and then a pine, at a place on a rock face, unless that is a bare wall. `size` is a shrub's
// scale.
void flora_cling(const flora_kit *kit, vec2s place, float size, uint32_t *random);

// Covers the stage's terrain with woods, grass, flowers and stones.
void flora_sow(const flora_kit *kit);

#endif
