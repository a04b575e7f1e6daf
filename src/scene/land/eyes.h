// How much detail the cameras want of the land, place by place.
#pragma once

#include "shading/view.h"

typedef struct land_eye {
    ql_point position;
    float3 forward;
    float width_m, width_per_m; // Of a pixel in view, times the allowed error.
    float aside_per_m;          // The same, out of view.
    float field;                // Half the view's diagonal, with a margin: in radians, or metres if it is orthographic.
} land_eye;

// A camera that `may_turn` keeps ordinary detail all round; a still needs less of what is out of view.
land_eye land_eye_of(const view_shape *shape, float error_px, bool may_turn);

land_eye land_eye_coarsened(land_eye eye, float coarseness);

typedef struct eye_list {
    const land_eye *items;
    uint32_t count;
} eye_list;

typedef struct box_sight {
    float pixel_m; // The narrowest that any eye wants in the box.
    float distance_m;
    bool is_ahead;       // Of some eye.
    float slack_radians; // That the eyes may turn before it wants other detail.
} box_sight;

// No eye is taken to be keener than `finest_per_m`.
box_sight eyes_see(eye_list eyes, const ql_bounds *box, float finest_per_m);

typedef struct eye_travel {
    double m, radians;
} eye_travel;

// The furthest that any has gone, and that any has turned whose detail is finer ahead. The first is infinite if they
// differ in any other way that changes what they want.
eye_travel eyes_travel(eye_list now, eye_list before);
