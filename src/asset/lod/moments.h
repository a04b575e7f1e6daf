// The area, centre and spread of a set of triangles.
#pragma once

#include "asset/lod/quadric.h"

typedef struct moments {
    float area;
    float3 centre;
    symmetric spread; // The covariance of its points.
} moments;

moments moments_of_triangle(const float3 corners[3], float opacity);
void moments_add(moments *sum, const moments *other);

// The unit axes along which a spread is widest, narrowest and between, in no order.
mat3s principal_axes(const symmetric *spread);

// Half the sides of the box that has this spread along these axes.
float3 half_extents(const symmetric *spread, const mat3s *axes);

static inline float middle_of(float3 values)
{
    return MAX(MIN(values.x, values.y), MIN(MAX(values.x, values.y), values.z));
}
