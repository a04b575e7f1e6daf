// Views on the CPU, and how they become gpu_view.
#pragma once

#include "base/maths.h"
#include "shading/view_shared.h"

// The width at which detail is chosen: a constant, and a share of the distance from a camera.
typedef struct view_detail {
    ql_point eye;
    float width_m, width_per_m;
} view_detail;

typedef struct view_shape {
    ql_point position;
    float3 right, down, forward;
    uint2 size;
    float focal_px;
    bool orthographic;
    float near_m;
    float far_m; // Of an orthographic view.
    uint32_t hidden_layers;
    view_detail detail;
} view_shape;

// The views that one set of passes draws. They have one size.
typedef struct view_array {
    gpu_address views;
    uint3 size; // z is how many.
} view_array;

static inline int32_t cell_of(double coordinate_m)
{
    return (int32_t)lrint(CLAMP(coordinate_m / CELL_M, -1e9, 1e9));
}

// Splits a place into a cell and an offset of at most half a cell.
static inline void split_position(ql_point position, int3 *cell, float3 *offset)
{
    int3 whole = {cell_of(position.x), cell_of(position.y), cell_of(position.z)};
    *cell = whole;
    *offset = point_offset(position,
                           (ql_point){(double)whole.x * CELL_M, (double)whole.y * CELL_M, (double)whole.z * CELL_M});
}

// Fills the geometry. Each pixel is sampled `jitter_px` from its centre.
gpu_view view_to_gpu(const view_shape *now, const view_shape *last, float2 jitter_px);

// The same without the planes and the last frame, which is all that a shadow view needs.
gpu_view view_projection(const view_shape *now, float2 jitter_px);

// Rows that take a position relative to `eye` into the view's clip space.
void view_clip_rows(const view_shape *shape, ql_point eye, float2 jitter_px, float4 rows[4]);

// `centre` is from the view's position. Only its four sides count.
bool view_sees_sphere(const view_shape *view, float3 centre, float radius_m);

// The least and greatest distance of a box along a direction, measured from `from`. Zero for an empty box.
float2 bounds_span_along(const ql_bounds *bounds, ql_point from, float3 direction);
