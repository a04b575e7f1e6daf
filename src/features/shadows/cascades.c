// Stable cascades (Valient 2008, "Stable Rendering of Cascaded Shadow Maps"): each is fitted to a sphere round its
// slice of the view, so its size holds as the camera turns, and it moves by whole texels of a grid fixed in the world.
#include "features/shadows/cascades.h"

// Room for the filter and for the fade into the next cascade, so that the slice itself is covered in full.
static const float margin = 1.12f;

// A cascade ends at most this many times as far as the one before it.
static const float widest_split = 4;

// Distances move in steps of a quarter octave, so that a moving camera seldom changes the cascades' sizes.
static float step_up(float distance_m)
{
    return exp2f(ceilf(4 * log2f(distance_m)) / 4);
}

// The distances along the view between which shadows are needed.
static float2 shadowed_span(const view_shape *camera, const ql_bounds *bounds, const shadows_settings *settings)
{
    float2 scene_span = bounds_span_along(bounds, camera->position, camera->forward);
    float near_m = step_up(MAX(scene_span.x, MAX(camera->near_m, 1e-9f))) / exp2f(0.25f);

    // From high above the ground, or far from the scene, nothing is near, and shadows can reach further.
    float height_m = (float)(camera->position.y - bounds->min.y);
    float reach_m = settings->distance_m;
    if (reach_m == 0)
        reach_m = camera->orthographic ? INFINITY : step_up(MAX(500, MAX(100 * height_m, 8 * near_m)));
    return (float2){{near_m, MIN(reach_m, step_up(MAX(scene_span.y, 2 * near_m)))}};
}

static float slice_sphere(const view_shape *camera, float near_m, float far_m, ql_point *centre)
{
    float corner = hypotf((float)camera->size.x, (float)camera->size.y) / 2 / camera->focal_px;
    float middle_m = (near_m + far_m) / 2;
    if (!camera->orthographic) {
        middle_m = MIN(middle_m * (1 + corner * corner), far_m); // As far from the near corners as from the far ones.
        corner *= far_m;
    }
    *centre = point_add_scaled(camera->position, camera->forward, middle_m);
    return hypotf(corner, far_m - middle_m);
}

// The sun's axes are floats, and not quite square. A point is snapped by moving it a little, never by rebuilding it.
static ql_point snap_along(ql_point point, float3 axis, double step_m)
{
    double along = point_along(point, axis);
    return point_add_scaled(point, axis, nearbyint(along / step_m) * step_m - along);
}

static view_shape cascade_round(ql_point centre, float radius_m, const ql_bounds *bounds, float3 toward_sun,
                                uint32_t size)
{
    view_shape shape = {.forward = glms_vec3_negate(toward_sun), .size = {size, size}, .orthographic = true};
    shape.right =
        glms_vec3_normalize(glms_vec3_cross(shape.forward, fabsf(toward_sun.y) < 0.999f ? GLMS_YUP : GLMS_ZUP));
    shape.down = glms_vec3_cross(shape.forward, shape.right);
    shape.focal_px = (float)size / (2 * (radius_m * margin) * (1 + 8 / (float)size));

    centre = snap_along(centre, shape.right, 1.0 / shape.focal_px);
    centre = snap_along(centre, shape.down, 1.0 / shape.focal_px);
    shape.position = snap_along(centre, shape.forward, radius_m);

    // Depth covers every caster toward the sun, as far as 24 bits can without becoming coarser than a texel.
    float2 span = bounds_span_along(bounds, shape.position, shape.forward);
    shape.near_m = CLAMP(floorf(span.x / radius_m) - 1, -1000, -1) * radius_m;
    shape.far_m = CLAMP(ceilf(span.y / radius_m) + 1, 1, 8) * radius_m;
    return shape;
}

uint32_t cascades_fit(const view_shape *camera, const ql_bounds *scene_bounds, float3 toward_sun,
                      const shadows_settings *settings, view_shape cascades[CASCADE_COUNT])
{
    uint32_t size = shadows_resolution(settings, camera->size);
    float2 span = shadowed_span(camera, scene_bounds, settings);
    float scene_radius_m = exp2f(ceilf(8 * log2f(bounds_radius(scene_bounds))) / 8);
    if (span.x >= span.y || !(scene_radius_m > 0))
        return 0;

    float split = MIN(powf(span.y / span.x, 1.0f / CASCADE_COUNT), widest_split);
    float near_m = span.x;
    for (uint32_t i = 0; i < CASCADE_COUNT; i++) {
        float far_m = camera->orthographic ? glm_lerp(span.x, span.y, (float)(i + 1) / CASCADE_COUNT)
                                           : span.y / powf(split, (float)(CASCADE_COUNT - 1 - i));
        ql_point centre;
        float radius_m = slice_sphere(camera, near_m, far_m, &centre);
        bool holds_scene = radius_m >= scene_radius_m;
        cascades[i] = cascade_round(holds_scene ? bounds_centre(scene_bounds) : centre, MIN(radius_m, scene_radius_m),
                                    scene_bounds, toward_sun, size);
        if (holds_scene)
            return i + 1;
        near_m = far_m;
    }
    return CASCADE_COUNT;
}
