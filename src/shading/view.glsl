// Between the world, a view's eye space and its pixels.
#ifndef SHADING_VIEW_GLSL
#define SHADING_VIEW_GLSL

#include "shading/common.glsl"
#include "shading/view_shared.h"

struct ray {
    vec3 origin;
    vec3 direction; // One metre long along the view's axis.
};

vec3 eye_from_world(gpu_view view, ivec3 cell, vec3 offset)
{
    precise vec3 position = vec3(cell - view.cell) * CELL_M + (offset - view.offset);
    return position;
}

// Only for users' shaders: far from the origin, a float has too few digits.
vec3 world_from_eye(gpu_view view, vec3 position)
{
    return vec3(view.cell) * CELL_M + (view.offset + position);
}

vec3 view_from_eye(gpu_view view, vec3 position)
{
    return vec3(dot(view.right, position), dot(view.down, position), dot(view.forward, position));
}

// Exactly the same in every shader, so that a vertex which two programs share leaves no crack.
float apply_row(vec4 row, vec3 position)
{
    precise float value = fma(row.x, position.x, fma(row.y, position.y, fma(row.z, position.z, row.w)));
    return value;
}

vec4 project(vec4 rows[4], vec3 position)
{
    return vec4(apply_row(rows[0], position), apply_row(rows[1], position), apply_row(rows[2], position),
                apply_row(rows[3], position));
}

vec2 velocity_px(vec4 clip, vec4 last_clip)
{
    const float behind_the_eye = 1e-6;
    vec2 moved = clip.xy / clip.w - last_clip.xy / max(last_clip.w, behind_the_eye * clip.w);
    return clamp(moved, -LARGEST_HALF, LARGEST_HALF);
}

// Clip w at a distance along the axis.
float view_spread(gpu_view view, float distance_m)
{
    return view.perspective > 0 ? distance_m : 1;
}

float distance_from_depth(gpu_view view, float depth)
{
    return view.perspective > 0 ? view.depth_at_eye / depth : (depth - view.depth_at_eye) / view.depth_per_m;
}

float depth_from_distance(gpu_view view, float distance_m)
{
    return (view.depth_at_eye + view.depth_per_m * distance_m) / view_spread(view, distance_m);
}

// `position_px` is from the top left corner, so a pixel's centre is at a half.
ray view_ray(gpu_view view, vec2 position_px)
{
    vec2 off_axis = (position_px - view.axis_px) / view.focal_px;
    vec3 across = view.right * off_axis.x + view.down * off_axis.y;
    return ray(across * (1 - view.perspective), view.forward + across * view.perspective);
}

vec3 view_position(gpu_view view, vec2 position_px, float depth)
{
    ray sight = view_ray(view, position_px);
    return sight.origin + sight.direction * distance_from_depth(view, depth);
}

bool view_sees_sphere(gpu_view view, vec3 centre, float radius)
{
    bool inside = true;
    [[unroll]] for (int i = 0; i < VIEW_PLANES; i++) inside =
        inside && dot(view.planes[i].xyz, centre) + view.planes[i].w >= -radius;
    return inside;
}

#endif
