// The broad shape of the land, and what covers it: the slow part of making the world, which is cached.
#ifndef SHOWCASE_LAND_RELIEF_H
#define SHOWCASE_LAND_RELIEF_H

#include "showcase/kit/stage.h"
#include "showcase/land/river.h"

enum {
    RELIEF_SIDE = 1024
};

// The channels of the cover.
enum {
    COVER_BROADLEAF,
    COVER_CONIFERS,
    COVER_SHINGLE,
    COVER_SAND,
};

// Each sample is at the middle of its square of the world.
typedef struct relief_map {
    float heights_m[RELIEF_SIDE * RELIEF_SIDE];
    uint8_t cover[RELIEF_SIDE * RELIEF_SIDE][4];
} relief_map;

void relief_make(demo_stage *stage, const river_course *river, relief_map *map);

// The height on a smooth sheet near the samples, and the square of its slope.
vec2s relief_at(const relief_map *map, vec2s place);

// From 0 to 1, how much of one channel there is.
float relief_cover(const relief_map *map, vec2s place, int channel);

#endif
