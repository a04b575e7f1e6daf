// The desert's dunes.
#ifndef SHOWCASE_LAND_DUNES_H
#define SHOWCASE_LAND_DUNES_H

#include "showcase/kit/vector.h"

// Above the desert's floor. Their wind blows toward the west.
float dunes_height_m(vec2s place);

// The same shapes in snow, far smaller, above and below the ground.
float drifts_height_m(vec2s place);

#endif
