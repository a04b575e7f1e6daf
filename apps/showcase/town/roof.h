// Tiled roofs that sag from ridge to eave and turn up at the corners.
#ifndef SHOWCASE_TOWN_ROOF_H
#define SHOWCASE_TOWN_ROOF_H

#include "showcase/town/palette.h"

// One face of a roof, which sheds its rain towards +Z. It is a trapezium in plan, centred on X = 0.
typedef struct roof_slope {
    float eave_half_m, top_half_m; // Half its width.
    float eave_z, top_z;
    float eave_y, rise_m;
    float lift_m;   // How far the corners turn up.
    float course_m; // The length of a tile. Longer ones cost less, for roofs that are far away.
} roof_slope;

// The tiles, with the boards and rafters under them.
void roof_face(model_sketch *sketch, const town_palette *palette, const roof_slope *slope);

// The ridge down one edge of the face, -1 left or 1 right, which ends in an upturned horn.
void roof_hip(model_sketch *sketch, const town_palette *palette, const roof_slope *slope, float edge);

// The ridge along the top of the face, with curled ends.
void roof_ridge(model_sketch *sketch, const town_palette *palette, const roof_slope *slope, float radius_m);

// Two such faces back to back, with their ridge.
void roof_gabled(model_sketch *sketch, const town_palette *palette, const roof_slope *slope);

// Four faces round a rectangle. Where `top_z` is 0 they meet in a ridge; otherwise they are a skirt round a storey.
void roof_hipped(model_sketch *sketch, const town_palette *palette, const roof_slope *slope);

// `x` is clamped to the face. `climb` runs from 0 at the eave to 1 at the top.
vec3s roof_point(const roof_slope *slope, float x, float climb);

#endif
