#include "frame/stream/eyes.h"

#include "frame/state.h"

#include <string.h>

enum {
    LEAST_HEIGHT_PX = 1080, // So that a thumbnail shows the same world as a full picture.
    LEAP_M = 64,
};

static stream_eye eye_of(const ql_view *view)
{
    const float usual_fov_degrees = 60;
    const ql_camera *camera = &view->camera;
    float height_px = (float)MAX(view->size.y, LEAST_HEIGHT_PX);
    float diagonal = hypotf((float)view->size.x / (float)MAX(view->size.y, 1), 1);
    bool is_ortho = camera->ortho_height_m > 0;
    float half_height =
        is_ortho ? camera->ortho_height_m / 2 : tanf(glm_rad(or_default(camera->fov_degrees, usual_fov_degrees)) / 2);
    return (stream_eye){camera->position,
                        glms_vec3_negate(rotation_matrix(camera->rotation).col[2]),
                        height_px / 2 / half_height,
                        height_px / 2 / MAX(half_height, tanf(glm_rad(usual_fov_degrees) / 2)),
                        half_height * diagonal,
                        is_ortho};
}

static bool looks_alike(const stream_eye *first, const stream_eye *second)
{
    bool may_turn = !first->is_ortho && first->focal_px == first->wide_focal_px;
    return points_are_equal(first->position, second->position) && first->focal_px == second->focal_px &&
           first->half_diagonal == second->half_diagonal && first->is_ortho == second->is_ortho &&
           (may_turn || glms_vec3_eqv(first->forward, second->forward));
}

// Views change places in their world's list, so an eye is compared with its namesake first, and then with all.
static eye_change change_from(const stream_eye *eye, const stream_eye *old, uint32_t count, uint32_t place)
{
    for (uint32_t i = 0; i < count; i++) {
        const stream_eye *other = &old[(place + i) % count];
        if (glms_vec3_norm(point_offset(eye->position, other->position)) < LEAP_M)
            return looks_alike(eye, other) ? EYES_SAME : EYES_MOVED;
    }
    return EYES_LEAPT;
}

eye_change eyes_update(world_eyes *seen, const ql_world *world)
{
    uint32_t count = world->views.count;
    if (!ARRAY_RESERVE(seen->eyes, (size_t)seen->eyes.count + count + 1))
        return EYES_SAME;

    const stream_settings *settings = &world->settings.stream;
    bool is_same = count == seen->eyes.count && settings->least_px == seen->settings.least_px &&
                   settings->distance_m == seen->settings.distance_m;
    eye_change change = is_same ? EYES_SAME : EYES_LEAPT;
    stream_eye *fresh = seen->eyes.items + seen->eyes.count;
    for (uint32_t i = 0; i < count; i++) {
        fresh[i] = eye_of(world->views.items[i]);
        eye_change own = change == EYES_LEAPT ? change : change_from(&fresh[i], seen->eyes.items, seen->eyes.count, i);
        change = MAX(change, own);
    }

    memmove(seen->eyes.items, fresh, count * sizeof *fresh);
    seen->eyes.count = count;
    seen->settings = *settings;
    return change;
}

// How far the sphere round the box lies outside the picture's cone, or cylinder.
static float distance_aside_m(const stream_eye *eye, const ql_bounds *box, float margin_m)
{
    float3 offset = point_offset(bounds_centre(box), eye->position);
    float ahead_m = glms_vec3_dot(offset, eye->forward);
    float aside_m = glms_vec3_norm(glms_vec3_muladds(eye->forward, -ahead_m, offset));
    float radius_m = bounds_radius(box) + margin_m;
    return aside_m - radius_m - eye->half_diagonal * (eye->is_ortho ? 1 : ahead_m + radius_m);
}

float eyes_px_per_m(const world_eyes *seen, const ql_bounds *box, float margin_m, float leeway)
{
    const float nearest_m = 1e-6f;
    float most = 0;
    for (const stream_eye *eye = seen->eyes.items; eye < seen->eyes.items + seen->eyes.count; eye++) {
        ql_point at = eye->position;
        ql_point near = {CLAMP(at.x, box->min.x, box->max.x), CLAMP(at.y, box->min.y, box->max.y),
                         CLAMP(at.z, box->min.z, box->max.z)};
        float distance_m = MAX(glms_vec3_norm(point_offset(near, at)) - margin_m, nearest_m);
        if (seen->settings.distance_m > 0 && distance_m > seen->settings.distance_m * leeway)
            continue;

        float aside_m = eye->is_ortho || eye->focal_px > eye->wide_focal_px ? distance_aside_m(eye, box, margin_m) : 0;
        float px_per_m = eye->is_ortho ? eye->focal_px / (1 + MAX(aside_m, 0) / eye->half_diagonal)
                                       : (aside_m > 0 ? eye->wide_focal_px : eye->focal_px) / distance_m;
        most = MAX(most, px_per_m);
    }
    return most;
}
