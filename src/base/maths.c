// Double-precision places and transforms.
#include "base/maths.h"

affine affine_identity(void)
{
    return (affine){.linear = glms_mat3_identity()};
}

mat3s rotation_matrix(ql_quat rotation)
{
    return scaled_rotation(rotation, (ql_vec3){1, 1, 1});
}

affine affine_multiply(const affine *outer, const affine *inner)
{
    return (affine){glms_mat3_mul(outer->linear, inner->linear), affine_apply(outer, inner->translation)};
}

bool affine_invert(const affine *transform, affine *inverse)
{
    affine result = {.linear = glms_mat3_inv(transform->linear)};
    ql_point at = transform->translation;
    result.translation = affine_apply(&result, (ql_point){-at.x, -at.y, -at.z});
    if (affine_is_finite(&result))
        *inverse = result;
    return affine_is_finite(&result);
}

static float3 unit_or(float3 vector, float3 fallback)
{
    float length = glms_vec3_norm(vector);
    return length > 1e-18f ? glms_vec3_divs(vector, length) : fallback;
}

ql_transform affine_to_transform(const affine *transform)
{
    const float3 *axis = transform->linear.col;
    float3 toward_x = glms_vec3_scale(axis[0], glms_mat3_det(transform->linear) < 0 ? -1 : 1);
    float3 x = unit_or(toward_x, unit_or(glms_vec3_cross(axis[1], axis[2]), GLMS_XUP));
    float3 any_across = glms_vec3_normalize(glms_vec3_cross(x, fabsf(x.y) < 0.9f ? GLMS_YUP : GLMS_ZUP));
    float3 y =
        unit_or(glms_vec3_cross(glms_vec3_cross(x, axis[1]), x), unit_or(glms_vec3_cross(axis[2], x), any_across));
    float3 z = glms_vec3_cross(x, y);

    return (ql_transform){transform->translation,
                          quat_from_axes((mat3s){.col = {x, y, z}}),
                          {glms_vec3_dot(x, axis[0]), glms_vec3_dot(y, axis[1]), glms_vec3_dot(z, axis[2])}};
}

mat3s affine_aim(const affine *transform)
{
    float3 back = glms_vec3_normalize(transform->linear.col[2]);
    float3 right = glms_vec3_normalize(glms_vec3_cross(glms_vec3_normalize(transform->linear.col[1]), back));
    if (glms_vec3_norm2(right) == 0)
        return glms_mat3_identity();
    return (mat3s){.col = {right, glms_vec3_cross(back, right), back}};
}

ql_quat quat_from_axes(mat3s axes)
{
    versors turn = glms_quat_normalize(glms_mat3_quat(axes));
    return (ql_quat){turn.x, turn.y, turn.z, turn.w};
}

bool affine_is_finite(const affine *transform)
{
    ql_point image = affine_apply(transform, (ql_point){1, 1, 1});
    return isfinite(image.x + image.y + image.z);
}

ql_bounds bounds_empty(void)
{
    return (ql_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

bool bounds_is_empty(const ql_bounds *bounds)
{
    return bounds->min.x > bounds->max.x;
}

ql_point bounds_centre(const ql_bounds *bounds)
{
    return (ql_point){(bounds->min.x + bounds->max.x) / 2, (bounds->min.y + bounds->max.y) / 2,
                      (bounds->min.z + bounds->max.z) / 2};
}

float bounds_radius(const ql_bounds *bounds)
{
    return glms_vec3_norm(point_offset(bounds->max, bounds->min)) / 2;
}

ql_point bounds_corner(const ql_bounds *bounds, uint32_t corner)
{
    return (ql_point){corner & 1 ? bounds->max.x : bounds->min.x, corner & 2 ? bounds->max.y : bounds->min.y,
                      corner & 4 ? bounds->max.z : bounds->min.z};
}
