#include "scene/land/eyes.h"

#include "base/points.h"

land_eye land_eye_of(const view_shape *shape, float error_px, bool may_turn)
{
    const float ordinary_focal_px = 0.87f * (float)shape->size.y; // A field of 60 degrees.
    const float margin = 1.15f;
    const float still_share = 0.25f;
    float corner = hypotf((float)shape->size.x, (float)shape->size.y) / 2 / shape->focal_px;
    float aside_px = shape->orthographic ? ordinary_focal_px : MIN(shape->focal_px, 1.5f * ordinary_focal_px);
    return (land_eye){shape->position,
                      shape->forward,
                      shape->orthographic ? error_px / shape->focal_px : 0,
                      shape->orthographic ? 0 : error_px / shape->focal_px,
                      error_px / (may_turn && !shape->orthographic ? aside_px : still_share * aside_px),
                      .field = margin * (shape->orthographic ? corner : atanf(corner))};
}

land_eye land_eye_coarsened(land_eye eye, float coarseness)
{
    eye.width_m *= coarseness;
    eye.width_per_m *= coarseness;
    eye.aside_per_m *= coarseness;
    return eye;
}

static bool has_one_detail(const land_eye *eye)
{
    return eye->width_per_m == eye->aside_per_m;
}

static box_sight see(const land_eye *eye, const ql_bounds *box, float finest_per_m)
{
    const float ordinary_per_m = 1e-3f;
    float3 to_min = point_offset(box->min, eye->position);
    float3 to_max = point_offset(box->max, eye->position);
    float3 middle = glms_vec3_center(to_min, to_max);
    float radius_m = glms_vec3_distance(to_min, to_max) / 2;
    float ahead_m = glms_vec3_dot(middle, eye->forward);
    float beside_m = glms_vec3_norm(glms_vec3_cross(middle, eye->forward));
    if (eye->width_per_m == 0) {
        float outside_m = MAX(beside_m - radius_m - eye->field, 0);
        return (box_sight){eye->width_m + outside_m * MAX(eye->aside_per_m, finest_per_m),
                           outside_m + eye->width_m / ordinary_per_m, outside_m == 0, FLT_MAX};
    }

    float distance_m = glms_vec3_norm(glms_vec3_maxv(glms_vec3_maxv(to_min, glms_vec3_negate(to_max)), GLMS_VEC3_ZERO));
    if (has_one_detail(eye))
        return (box_sight){distance_m * MAX(eye->width_per_m, finest_per_m), distance_m,
                           ahead_m + radius_m > 0.7f * beside_m, FLT_MAX};

    // What is at the edge of the field may wait while the eye turns by a part of its margin.
    const float least_slack = 0.04f;
    float outside_m = beside_m * cosf(eye->field) - ahead_m * sinf(eye->field) - radius_m;
    return (box_sight){distance_m * MAX(outside_m < 0 ? eye->width_per_m : eye->aside_per_m, finest_per_m), distance_m,
                       outside_m < 0, fmaxf(fabsf(outside_m) / glms_vec3_norm(middle), least_slack * eye->field)};
}

box_sight eyes_see(eye_list eyes, const ql_bounds *box, float finest_per_m)
{
    box_sight keenest = {FLT_MAX, FLT_MAX, false, FLT_MAX};
    for (uint32_t i = 0; i < eyes.count; i++) {
        box_sight sight = see(&eyes.items[i], box, finest_per_m);
        keenest = (box_sight){MIN(keenest.pixel_m, sight.pixel_m), MIN(keenest.distance_m, sight.distance_m),
                              keenest.is_ahead || sight.is_ahead, MIN(keenest.slack_radians, sight.slack_radians)};
    }
    keenest.pixel_m = MAX(keenest.pixel_m, 1e-9f);
    return keenest;
}

eye_travel eyes_travel(eye_list now, eye_list before)
{
    eye_travel most = {now.count == before.count ? 0 : INFINITY, 0};
    for (uint32_t i = 0; i < MIN(now.count, before.count); i++) {
        const land_eye *eye = &now.items[i];
        const land_eye *old = &before.items[i];
        double turn = has_one_detail(eye) ? 0 : 2 * asin(fmin(glms_vec3_distance(eye->forward, old->forward) / 2, 1));
        bool is_alike = eye->width_m == old->width_m && eye->width_per_m == old->width_per_m &&
                        eye->aside_per_m == old->aside_per_m && (has_one_detail(eye) || eye->field == old->field) &&
                        (eye->width_per_m > 0 || turn == 0);
        most.m = MAX(most.m, is_alike ? point_length(point_minus(eye->position, old->position)) : INFINITY);
        most.radians = MAX(most.radians, turn);
    }
    return most;
}
