// Valleys, cut by the streams that the land itself gathers.
#ifndef SHOWCASE_LAND_EROSION_H
#define SHOWCASE_LAND_EROSION_H

#include "showcase/kit/stage.h"

// Wears down a square of heights that are `spacing_m` apart.
void erode(demo_stage *stage, float *heights_m, int side, float spacing_m);

#endif
