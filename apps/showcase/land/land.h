// The world's one terrain.
#ifndef SHOWCASE_LAND_LAND_H
#define SHOWCASE_LAND_LAND_H

#include "showcase/land/soils.h"
#include "showcase/places.h"

// Makes the stage's terrain. Its shape is kept for the rest of the process.
void land_build(demo_stage *stage, const soil_kit *soils);

// The place on the ground before any edit, once the land has been built.
vec3s land_at(vec2s place);

// The highest place within about that distance.
vec2s land_summit(vec2s near, float reach_m);

void land_stand(demo_stage *stage, const model_prefab *prefab, vec2s place, float yaw, float scale);

// The same, but it is pitched to the slope, as a long animal is.
void land_lean(demo_stage *stage, const model_prefab *prefab, vec2s place, float yaw, float scale);

// Treads a path that wanders through these places.
void land_tread(demo_stage *stage, const vec2s *places, int count);

// Leaves lasting prints along such a path.
void land_leave_prints(demo_stage *stage, const vec2s *places, int count, ql_print_desc prints);

#endif
