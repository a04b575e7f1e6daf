// Builds the matrices and planes of a view.
#include "shading/view.h"

// Clip z is x + y * view z.
static float2 depth_terms(const view_shape *shape)
{
    float range_m = shape->far_m - shape->near_m;
    return shape->orthographic ? (float2){{shape->far_m / range_m, -1 / range_m}} : (float2){{shape->near_m, 0}};
}

static float2 axis_px(const view_shape *shape, float2 jitter_px)
{
    return (float2){{(float)shape->size.x / 2 - jitter_px.x, (float)shape->size.y / 2 - jitter_px.y}};
}

void view_clip_rows(const view_shape *shape, ql_point eye, float2 jitter_px, float4 rows[4])
{
    ql_point moved = {eye.x - shape->position.x, eye.y - shape->position.y, eye.z - shape->position.z};
    float4 x = glms_vec4(shape->right, (float)point_along(moved, shape->right));
    float4 y = glms_vec4(shape->down, (float)point_along(moved, shape->down));
    float4 z = glms_vec4(shape->forward, (float)point_along(moved, shape->forward));
    float4 one = {{0, 0, 0, 1}};

    float2 axis = axis_px(shape, jitter_px);
    float2 depth = depth_terms(shape);
    rows[3] = shape->orthographic ? one : z;
    rows[0] = glms_vec4_muladds(rows[3], axis.x - (float)(shape->size.x >> 1U), glms_vec4_scale(x, shape->focal_px));
    rows[1] = glms_vec4_muladds(rows[3], axis.y - (float)(shape->size.y >> 1U), glms_vec4_scale(y, shape->focal_px));
    rows[2] = glms_vec4_muladds(z, depth.y, glms_vec4_scale(one, depth.x));
}

// The plane on whose positive side `sign * row <= limit * w`.
static float4 bounding_plane(float4 row, float sign, float limit, float4 w)
{
    float4 plane = glms_vec4_muladds(row, -sign, glms_vec4_scale(w, limit));
    return glms_vec4_scale(plane, 1 / glms_vec3_norm(glms_vec3(plane)));
}

gpu_view view_projection(const view_shape *now, float2 jitter_px)
{
    float2 depth = depth_terms(now);
    gpu_view view = {.perspective = now->orthographic ? 0 : 1,
                     .right = now->right,
                     .focal_px = now->focal_px,
                     .down = now->down,
                     .depth_per_m = depth.y,
                     .forward = now->forward,
                     .depth_at_eye = depth.x,
                     .axis_px = axis_px(now, jitter_px),
                     .size = now->size,
                     .hidden_layers = now->hidden_layers,
                     .detail_m = now->detail.width_m,
                     .detail_eye = point_offset(now->detail.eye, now->position),
                     .detail_per_m = now->detail.width_per_m};
    split_position(now->position, &view.cell, &view.offset);
    view_clip_rows(now, now->position, jitter_px, view.clip_from_eye);
    return view;
}

gpu_view view_to_gpu(const view_shape *now, const view_shape *last, float2 jitter_px)
{
    gpu_view view = view_projection(now, jitter_px);
    view_clip_rows(last, now->position, jitter_px, view.last_clip_from_eye);

    const float4 *rows = view.clip_from_eye;
    for (int side = 0; side < 4; side++) {
        float limit_px = (float)(side < 2 ? now->size.x : now->size.y) / 2 + 1;
        view.planes[side] = bounding_plane(rows[side / 2], side % 2 ? 1 : -1, limit_px, rows[3]);
    }
    view.planes[4] = bounding_plane(rows[2], 1, 1, rows[3]);
    return view;
}

bool view_sees_sphere(const view_shape *view, float3 centre, float radius_m)
{
    float ahead_m = glms_vec3_dot(centre, view->forward);
    const float apart_m[] = {fabsf(glms_vec3_dot(centre, view->right)), fabsf(glms_vec3_dot(centre, view->down))};
    const float spreads[] = {(float)view->size.x / 2 / view->focal_px, (float)view->size.y / 2 / view->focal_px};
    for (int axis = 0; axis < 2; axis++)
        if (view->orthographic ? apart_m[axis] > spreads[axis] + radius_m
                               : apart_m[axis] > spreads[axis] * ahead_m + radius_m * hypotf(1, spreads[axis]))
            return false;
    return true;
}

float2 bounds_span_along(const ql_bounds *bounds, ql_point from, float3 direction)
{
    if (bounds_is_empty(bounds))
        return (float2){{0, 0}};

    float middle = (float)(point_along(bounds_centre(bounds), direction) - point_along(from, direction));
    float reach = glms_vec3_dot(glms_vec3_abs(direction), point_offset(bounds->max, bounds->min)) / 2;
    return (float2){{middle - reach, middle + reach}};
}
