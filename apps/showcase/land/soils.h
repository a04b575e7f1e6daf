// What the ground is made of.
#ifndef SHOWCASE_LAND_SOILS_H
#define SHOWCASE_LAND_SOILS_H

#include "showcase/kit/sketch.h"

#define SAND_REPEAT_M 4.0f

// The terrain's layers, from the lowest.
typedef enum soil_kind {
    SOIL_TURF,
    SOIL_CROP,
    SOIL_BANK,
    SOIL_BROADLEAF,
    SOIL_CONIFERS,
    SOIL_SHINGLE,
    SOIL_SAND,
    SOIL_PATH,
    SOIL_SNOW,
    SOIL_LEDGES,
    SOIL_CRAG,
    SOIL_CLIFF,
    SOIL_KINDS,
} soil_kind;

typedef struct soil_kit {
    surface_look turf, crop, litter, shingle, sand, path, snow, limestone, field_stone, mossy_rock;
} soil_kit;

soil_kit soils_paint(demo_stage *stage);

#endif
