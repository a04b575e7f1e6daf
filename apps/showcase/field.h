// The field: the scene on which Qianli is timed against other renderers.
#ifndef SHOWCASE_FIELD_H
#define SHOWCASE_FIELD_H

#include "showcase/demo.h"

extern const ql_light_desc field_sun;

void field_build(demo_stage *stage, uint32_t object_count);
ql_camera field_camera(double time_s);

#endif
