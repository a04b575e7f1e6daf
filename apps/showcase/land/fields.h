// Terraced fields, on the hills beyond the meadow.
#ifndef SHOWCASE_LAND_FIELDS_H
#define SHOWCASE_LAND_FIELDS_H

#include "showcase/kit/vector.h"

#include <qianli/terrain.h>

typedef enum field_kind {
    FIELD_TERRACED,
    FIELD_FLOWERING,
} field_kind;

// Paints their masks.
void fields_plan(void);
ql_mask fields_mask(field_kind kind);

// The ground's height, once any terrace has been cut in it.
float fields_terraced_m(vec2s place, float height_m);

#endif
