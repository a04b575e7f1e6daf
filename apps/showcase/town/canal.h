// The canal: its course, its water and its quays.
#ifndef SHOWCASE_TOWN_CANAL_H
#define SHOWCASE_TOWN_CANAL_H

#include "showcase/town/palette.h"

#define CANAL_HALF_WIDTH_M 5.0f
#define WATER_LEVEL_M (-1.3f) // The quays are at 0.

// The place that is `distance_m` down the canal, `right_m` from its middle and `height_m` above the quays. There, -Z
// points down the canal.
placement canal_place(float distance_m, float right_m, float height_m);

// About how far a point lies from the canal's middle.
float canal_clearance_m(vec3s point);

void canal_build(const town_palette *palette);

#endif
