// The guided fly-through: a closed path through all eight shots, which takes one day of the sky's clock.
#ifndef SHOWCASE_TOUR_H
#define SHOWCASE_TOUR_H

#include "showcase/demo.h"

#define TOUR_LAP_S 480
#define TOUR_FIRST_HOUR 14.8

// Once the land has been built.
void tour_plan(void);

ql_camera tour_camera(double time_s);

#endif
