// Moments of area, and their axes by Jacobi's rotations.
#include "asset/lod/moments.h"

moments moments_of_triangle(const float3 corners[3], float opacity)
{
    float3 cross = glms_vec3_cross(glms_vec3_sub(corners[1], corners[0]), glms_vec3_sub(corners[2], corners[0]));
    float3 sum = glms_vec3_add(glms_vec3_add(corners[0], corners[1]), corners[2]);
    moments made = {.area = glms_vec3_norm(cross) / 2 * opacity, .centre = glms_vec3_scale(sum, 1.0f / 3)};
    for (int i = 0; i < 3; i++)
        symmetric_add_square(&made.spread, glms_vec3_sub(corners[i], made.centre), 1.0f / 12);
    return made;
}

void moments_add(moments *sum, const moments *other)
{
    float area = sum->area + other->area;
    float share = area > 0 ? other->area / area : 1;
    float3 apart = glms_vec3_sub(other->centre, sum->centre);

    moments both = {.area = area, .centre = glms_vec3_muladds(apart, share, sum->centre)};
    symmetric_add(&both.spread, &sum->spread, 1 - share);
    symmetric_add(&both.spread, &other->spread, share);
    symmetric_add_square(&both.spread, apart, share * (1 - share));
    *sum = both;
}

mat3s principal_axes(const symmetric *spread)
{
    const int rotations = 9; // Three sweeps are within a degree.
    mat3s axes = glms_mat3_identity();
    for (int i = 0; i < rotations; i++) {
        float3 a = axes.col[i % 3];
        float3 b = axes.col[(i + 1) % 3];
        float3 spread_a = symmetric_times(spread, a);
        float mixed = 2 * glms_vec3_dot(b, spread_a);
        float gap = glms_vec3_dot(a, spread_a) - symmetric_along(spread, b);
        float divisor = gap + copysignf(sqrtf(gap * gap + mixed * mixed), gap);
        if (fabsf(divisor) <= fabsf(mixed) / 2)
            continue; // Both are zero, or too small to square.

        float tangent = mixed / divisor;
        float cosine = 1 / sqrtf(1 + tangent * tangent);
        axes.col[i % 3] = glms_vec3_scale(glms_vec3_muladds(b, tangent, a), cosine);
        axes.col[(i + 1) % 3] = glms_vec3_scale(glms_vec3_muladds(a, -tangent, b), cosine);
    }
    return axes;
}

float3 half_extents(const symmetric *spread, const mat3s *axes)
{
    float3 extents;
    for (int i = 0; i < 3; i++) {
        float variance = symmetric_along(spread, axes->col[i]);
        extents.raw[i] = sqrtf(3 * MAX(variance, 0));
    }
    return extents;
}
