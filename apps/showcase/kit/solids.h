// Simple solids, drawn into a sketch with its present surface and frame. Sizes are in metres.
#ifndef SHOWCASE_KIT_SOLIDS_H
#define SHOWCASE_KIT_SOLIDS_H

#include "showcase/kit/sketch.h"

// A bar with bevelled edges, and its texture's u along it. `width` is level; for an upright bar it lies along X.
void solid_beam(model_sketch *sketch, vec3s from, vec3s to, float width, float height);

// A point of a tube's path, or of a turned outline.
typedef struct solid_ring {
    vec3s centre;
    float radius;
} solid_ring;

// An open-ended tube through the rings. End on a radius of 0 to close it.
void solid_tube(model_sketch *sketch, const solid_ring *rings, uint32_t count, uint32_t sides);
void solid_rod(model_sketch *sketch, vec3s from, vec3s to, float radius, uint32_t sides);

// Turns an outline of (radius, height) pairs, listed from the bottom, about the vertical through `base`.
void solid_turned(model_sketch *sketch, vec3s base, const vec2s *outline, uint32_t count, uint32_t sides);

// A rectangle that faces +Z, with the part of its texture from `left_u` to `right_u`, top to bottom.
void solid_panel(model_sketch *sketch, vec3s lower_left, vec2s size, float left_u, float right_u);

#endif
