// The shape of a body of water: where it is, its level, and its flow.
#pragma once

#include "asset/image_lookup.h"
#include "base/array.h"
#include "base/maths.h"
#include "features/water/water_shared.h"

#include <qianli/water.h>

typedef struct chart {
    gpu_chart layout; // With no addresses.
    uint32_t *tiles;
    ARRAY(float4) points;
    float low_m, high_m; // Its levels.
    float width_m;       // Across its narrower way; infinite for a sea.
} chart;

// `flows` may be NULL. The caller frees it, whether or not this succeeds.
bool chart_create(const ql_water_desc *desc, const decoded_image *flows, chart *made, ql_error *error);
void chart_free(chart *made);

// A point of it, at a plan place.
float4 chart_at(const chart *shape, double x_m, double z_m);

// False if there is surely no water in the square.
bool chart_touches(const chart *shape, double x_m, double z_m, double side_m);

// From a plan place to its rectangle.
double chart_distance_m(const chart *shape, double x_m, double z_m);
