// The normals of a patch of terrain, which are finer than its vertices.
#pragma once

#include "asset/terrain/landform.h"
#include "asset/terrain/patch_shared.h"

// Of a patch_surface with its normals.
size_t patch_surface_bytes(uint32_t level);

// Fills in the normals. `heights` are the patch's own vertices', in rows of `stride`. Returns how far those stray from
// the finer ones.
float patch_find_normals(landform *form, uint32_t level, uint2 place, const float *heights, uint32_t stride,
                         patch_surface *surface);

// The height at a point of a lattice, of triangles whose cells are `step` of its points wide. `corners` are theirs, in
// rows of `stride`, and `gap` apart.
static inline float height_on_triangles(const float *corners, size_t gap, size_t stride, uint2 point, uint32_t step)
{
    uint2 within = {point.x % step, point.y % step};
    const float *first = corners + gap * (point.y / step * stride + point.x / step);
    float along = (float)MAX(within.x, within.y) / (float)step;
    float across = (float)MIN(within.x, within.y) / (float)step;
    float sum = *first;
    if (along > across)
        sum += (along - across) * (first[within.x > within.y ? gap : gap * stride] - *first);
    if (across > 0)
        sum += across * (first[gap * (stride + 1)] - *first);
    return sum;
}
