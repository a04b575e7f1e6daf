// Where the sun, the moon and the stars are, and how much of their light gets through the air.
#pragma once

#include "base/maths.h"

typedef struct almanac_moment {
    double days; // Since the year began, in solar time.
    float latitude_radians;
    float moon_phase;
} almanac_moment;

// North is -Z, and east +X.
typedef struct almanac_page {
    float3 toward_sun, toward_moon;
    float3 star_axes[3]; // Toward the equinox, a quarter turn east of it, and the pole.
    float moon_lux;      // Above the air.
} almanac_page;

almanac_page almanac_read(almanac_moment moment);

// The share of a light that reaches a height. `rise` is the sine of its elevation, and the ground is not in the way.
float3 almanac_transmittance(float height_km, float rise, float aerosols);
