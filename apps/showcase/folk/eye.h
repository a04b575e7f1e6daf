// Eyeballs, for animals and people.
#ifndef SHOWCASE_FOLK_EYE_H
#define SHOWCASE_FOLK_EYE_H

#include "showcase/kit/sketch.h"

typedef struct eye_plan {
    vec3s centre, gaze;
    float radius_m;
    float iris_radians, pupil; // The pupil is a share of the iris.
    vec3s iris, white;
} eye_plan;

// A wet surface, for eye_draw.
surface_look eye_look(demo_stage *stage);

void eye_draw(model_sketch *sketch, const eye_plan *plan);

#endif
