// The pearl that shines in the cave, and that a player carries.
#ifndef SHOWCASE_CAVE_PEARL_H
#define SHOWCASE_CAVE_PEARL_H

#include "showcase/kit/stage.h"

typedef struct shining_pearl {
    ql_object ball;
    ql_light light;
} shining_pearl;

// Motes swirl round the place, and stay there.
shining_pearl pearl_float(demo_stage *stage, vec3s place);

void pearl_set(const shining_pearl *pearl, ql_world *world, vec3s place, float radius_m, float candela);

#endif
