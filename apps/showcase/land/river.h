// The river's course, as the land needs it. places.h has river_at.
#ifndef SHOWCASE_LAND_RIVER_H
#define SHOWCASE_LAND_RIVER_H

#include "showcase/places.h"

enum {
    RIVER_STEPS = 260
};

typedef struct river_course {
    river_point points[RIVER_STEPS + 1];
} river_course;

// The river, as seen from a place.
typedef struct river_side {
    float from_bank_m; // Negative in the water.
    float level_m;
} river_side;

void river_trace(river_course *course);
river_side river_beside(const river_course *course, vec2s place);

#endif
