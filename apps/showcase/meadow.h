// What is placed by hand on the meadow: a trail, old trees and stones.
#ifndef SHOWCASE_MEADOW_H
#define SHOWCASE_MEADOW_H

#include "showcase/flora/flora.h"

// The place that is `ahead_m` from the meadow's middle toward the mountains, and `right_m` to the side.
vec2s meadow_place(float ahead_m, float right_m);

void meadow_build(const flora_kit *flora);

#endif
