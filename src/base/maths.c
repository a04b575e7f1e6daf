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
