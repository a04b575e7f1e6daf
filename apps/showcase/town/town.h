// A canal town at dusk.
#ifndef SHOWCASE_TOWN_TOWN_H
#define SHOWCASE_TOWN_TOWN_H

#include "showcase/demo.h"

extern const ql_light_desc town_sun;

void town_build(demo_stage *stage, uint32_t size);
ql_camera town_camera(double time_s);

#endif
