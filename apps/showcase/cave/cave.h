// A limestone cavern, lit by the sun through a hole in its roof, by a stream of lava, and by a floating pearl.
#ifndef SHOWCASE_CAVE_CAVE_H
#define SHOWCASE_CAVE_CAVE_H

#include "showcase/demo.h"

extern const ql_light_desc cave_sun;

void cave_build(demo_stage *stage, uint32_t size);
ql_camera cave_camera(double time_s);

#endif
