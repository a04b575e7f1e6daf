// The ground under the town, the hill behind it, and the karst peaks beyond.
#ifndef SHOWCASE_TOWN_LAND_H
#define SHOWCASE_TOWN_LAND_H

#include "showcase/kit/stage.h"

float land_height_m(float x, float z);

void land_build(demo_stage *stage);

#endif
