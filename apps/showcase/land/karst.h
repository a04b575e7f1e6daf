// The limestone towers that stand on the plain.
#ifndef SHOWCASE_LAND_KARST_H
#define SHOWCASE_LAND_KARST_H

#include "showcase/land/river.h"

// Chooses their sites, which the other two need.
void karst_plan(const river_course *river);

// Above the plain.
float karst_height_m(vec2s place);

// 1 on a tower, and 0 a little way from its foot.
float karst_nearness(vec2s place);

#endif
