// The cave's rock: its floor, and a vault that begins on the rim of a hole in the terrain. Places are from cave_site.
#ifndef SHOWCASE_CAVE_HALL_H
#define SHOWCASE_CAVE_HALL_H

#include "showcase/kit/sketch.h"

// `around` runs over the vault from 0 to 1, and `in` from the mouth to the far wall.
vec3s hall_vault_point(float around, float in);
float hall_floor_m(float x_m, float z_m);

// In the middle of the stream.
vec3s hall_lava_point(float z_m);

typedef struct hall_looks {
    surface_look vault, floor, lava;
} hall_looks;

// Cuts a ledge and the hole, too.
void hall_build(demo_stage *stage, placement site, const hall_looks *looks);

#endif
