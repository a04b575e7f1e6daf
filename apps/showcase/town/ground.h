// The levelled ground under the town, and the hill behind it.
#ifndef SHOWCASE_TOWN_GROUND_H
#define SHOWCASE_TOWN_GROUND_H

#include "showcase/kit/stage.h"

// The knoll that closes the view down the canal.
#define HILLTOP_X_M (-19.0f)
#define HILLTOP_Z_M (-145.0f)

float ground_height_m(float x, float z);

// Stamps it on the stage's terrain.
void ground_build(demo_stage *stage);

#endif
