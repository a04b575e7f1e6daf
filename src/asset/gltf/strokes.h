// Points and lines. Everything is drawn as triangles, so a point becomes a tetrahedron and a line a three-sided rod.
#pragma once

#include "asset/gltf/primitive.h"

typedef struct stroke_shape {
    uint32_t vertex_count, triangle_count;
    const uint8_t *corners;
} stroke_shape;

// These are for the modes below MODE_TRIANGLES.
stroke_shape stroke_shape_of(gltf_mode mode);
uint32_t stroke_count(gltf_mode mode, uint32_t listed_count);

// Which of the primitive's listed vertices one of its shapes' vertices starts from.
uint32_t stroke_listed_vertex(gltf_mode mode, uint32_t listed_count, uint32_t vertex);

// Moves those vertices apart, by a share of the size of them all.
void strokes_widen(gltf_mode mode, float3 *positions, uint32_t vertex_count);
