// How much a set of triangles covers, seen from all round.
#pragma once

#include "base/maths.h"

enum {
    COVERAGE_AXES = 10
};

typedef struct veil {
    float3 corners[3];
    float opacity; // The share of it that is not cut out.
} veil;

// Areas, seen from each end of each axis.
typedef struct coverage {
    float areas[COVERAGE_AXES][2];
} coverage;

coverage coverage_measure(const veil *triangles, uint32_t count, bool double_sided);

// Adds what one triangle covers by itself.
void coverage_add_alone(coverage *sum, const veil *triangle, bool double_sided);
