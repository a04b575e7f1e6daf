// Boxes that may be turned and sheared.
#pragma once

#include "base/maths.h"

// The cube from -1 to 1, transformed.
typedef struct turned_box {
    ql_point centre;
    float3 half_axes[3];
    float3 rows[3]; // Dotted with an offset from the centre, these give the cube's coordinates.
} turned_box;

// False if it has no volume, or too much for floats.
bool box_make(turned_box *box, ql_point centre, float3 x, float3 y, float3 z);

// The part of a box that lies round a place in its cube, and has these shares of its size.
turned_box box_part(const turned_box *box, float3 middle, float3 shares);
ql_bounds box_bounds(const turned_box *box);

// Whether they overlap by at least `depth_m`. Only their faces are tried, so boxes whose edges pass close by may count.
bool boxes_overlap(const turned_box *first, const turned_box *second, float depth_m);
bool box_holds_box(const turned_box *outer, const turned_box *inner);
bool box_holds_point(const turned_box *box, ql_point point, float margin_m);
