// The ground under the town, the hill behind it, and the karst peaks beyond.
#ifndef SHOWCASE_TOWN_LAND_H
#define SHOWCASE_TOWN_LAND_H

#include "showcase/kit/stage.h"

// The knoll that closes the view down the canal.
#define HILLTOP_X_M (-19.0f)
#define HILLTOP_Z_M (-145.0f)

float land_height_m(float x, float z);

void land_build(demo_stage *stage);

#endif
