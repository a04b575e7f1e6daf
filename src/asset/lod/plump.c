// Moves points up the gradient of area: outward on a wire or twig, and across the border of a blade. So a bare tree
// that loses its twigs gets thicker branches, and covers as much as before.
#include "asset/lod/plump.h"

// A rough surface also loses area as it is smoothed, but covers no less. It is told apart by its area over that
// gradient, which on a wire is the radius.
#define THICKEST_IN_ERRORS 1.0f

static float3 plumping_step(const piece *work, uint32_t point, float error)
{
    float3 gradient = glms_vec3_zero();
    float area = 0;
    FOR_CORNERS_AT (corner, work, point) {
        float3 cross = triangle_cross(work, corner / 3);
        float3 opposite = glms_vec3_sub(corner_position(work, corner_after(corner, 2)),
                                        corner_position(work, corner_after(corner, 1)));
        gradient = glms_vec3_muladds(glms_vec3_cross(unit_or_zero(cross), opposite), 0.5f, gradient);
        area += glms_vec3_norm(cross) / 6;
    }

    float steepness = glms_vec3_norm(gradient);
    if (area >= THICKEST_IN_ERRORS * error * steepness)
        return glms_vec3_zero();
    float distance = MIN(work->points[point].lost_area / steepness, error);
    return glms_vec3_scale(gradient, distance / steepness);
}

bool plump_thin_features(piece *work, float error)
{
    float3 *steps = ARENA_NEW(&work->memory, float3, work->point_count);
    if (!steps)
        return false;

    for (uint32_t i = 0; i < work->point_count; i++)
        if (work->points[i].lost_area > 0 && work->points[i].kind != POINT_LOCKED)
            steps[i] = plumping_step(work, i, error);

    for (uint32_t i = 0; i < work->point_count; i++) {
        work->points[i].at = glms_vec3_add(work->points[i].at, steps[i]);
        work->points[i].has_moved |= glms_vec3_norm2(steps[i]) > 0;
    }
    return true;
}
