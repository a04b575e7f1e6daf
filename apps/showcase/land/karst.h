// The limestone towers that stand on the plain.
#ifndef SHOWCASE_LAND_KARST_H
#define SHOWCASE_LAND_KARST_H

#include "showcase/land/river.h"

typedef struct karst_tower {
    vec2s place;
    float height_m, radius_m;
    float sound_m; // It has no fissure or ledge below this, so that it can hold a cave.
} karst_tower;

// Chooses their sites, which the rest need.
void karst_plan(const river_course *river);

// Those that are placed for a shot, and then NULL.
const karst_tower *karst_sighted(int index);

// Above the plain.
float karst_height_m(vec2s place);

// 1 on a tower, and 0 a little way from its foot.
float karst_nearness(vec2s place);

#endif
