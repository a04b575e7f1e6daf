// Finished pictures that can be read as light, and glowing things to show in them.
#pragma once

#include "props.h"
#include "shot.h"

// Fixes the exposure and turns the tone map off, so that 1 cd/m² is white.
void show_light_as_it_is(void);

// A display picture's linear value.
double light_at(const shot *picture, uint32_t pixel, uint32_t channel);

// Black, and glowing.
ql_material glow(float nits);

// A rectangle that faces +Y, turned about that axis.
ql_object add_strip(ql_material material, vector centre, float width_m, float length_m, float degrees);
