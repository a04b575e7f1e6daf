// One edit of a terrain: its shape, and what it does to a height.
#pragma once

#include "base/error.h"
#include "base/maths.h"

#include <qianli/terrain.h>

// Places are from the terrain's origin.
typedef struct earthwork {
    uint64_t id;
    ql_edit_desc desc; // As it was given, with its own copies of the arrays.
    ql_point *outline; // A hole's is always a polygon.
    uint32_t outline_count;
    ql_bounds box;   // Round the outline.
    double reach_m;  // From that, to where it does nothing.
    double mean_y_m; // Of the outline.
    double origin_y_m;
    double lowest_m, highest_m; // That it levels to, or raises by.
} earthwork;

// Checks the descriptor. The caller frees the edit, whether or not this succeeds.
bool earthwork_create(const ql_edit_desc *desc, ql_point origin, earthwork *edit, ql_error *error);
void earthwork_free(earthwork *edit);

// Where it may change anything. In these two, only x and z count.
ql_bounds earthwork_area(const earthwork *edit);
bool earthwork_touches(const earthwork *edit, const ql_bounds *area);

// For one that is not a hole.
void earthwork_apply(const earthwork *edit, double x, double z, float *height_m, float *bare);

bool earthwork_encloses(const earthwork *edit, double x, double z);
