// How much a set of triangles covers, seen from all round.
#pragma once

#include "base/maths.h"

enum {
    COVERAGE_FEW_AXES = 6,   // Enough for the mean.
    COVERAGE_SOME_AXES = 12, // Enough for proportions.
    COVERAGE_MOST_AXES = 32,
};

typedef struct veil {
    float3 corners[3];
    float opacity; // The share of it that is not cut out.
} veil;

// Lines of sight, spread evenly.
typedef struct coverage_views {
    float3 axes[COVERAGE_MOST_AXES];
    uint32_t axis_count;
    bool double_sided;
} coverage_views;

// Areas, seen from the two ends of each axis in turn.
typedef struct coverage {
    float areas[2 * COVERAGE_MOST_AXES];
} coverage;

coverage_views coverage_spread_views(uint32_t axis_count, bool double_sided);
coverage coverage_measure(const coverage_views *views, const veil *triangles, uint32_t count);

// Adds what one triangle covers by itself.
void coverage_add_alone(const coverage_views *views, const veil *triangle, coverage *sum);
