// Double-precision places and transforms.
#include "base/maths.h"

#include <float.h>

affine affine_identity(void)
{
    return (affine){.linear = glms_mat3_identity()};
}

// Written out, since cglm's way passes through memory and costs several times as much, for every object that moves.
static inline mat3s scaled_rotation(ql_quat turn, ql_vec3 scale)
{
    float length_squared = turn.x * turn.x + turn.y * turn.y + turn.z * turn.z + turn.w * turn.w;
    float twice = length_squared > FLT_MIN ? 2 / length_squared : 0;
    float x = turn.x * twice;
    float y = turn.y * twice;
    float z = turn.z * twice;
    return (mat3s){.raw = {{(1 - y * turn.y - z * turn.z) * scale.x, (x * turn.y + z * turn.w) * scale.x,
                            (x * turn.z - y * turn.w) * scale.x},
                           {(x * turn.y - z * turn.w) * scale.y, (1 - x * turn.x - z * turn.z) * scale.y,
                            (y * turn.z + x * turn.w) * scale.y},
                           {(x * turn.z + y * turn.w) * scale.z, (y * turn.z - x * turn.w) * scale.z,
                            (1 - x * turn.x - y * turn.y) * scale.z}}};
}

mat3s rotation_matrix(ql_quat rotation)
{
    return scaled_rotation(rotation, (ql_vec3){1, 1, 1});
}

affine affine_from_transform(const ql_transform *transform)
{
    ql_vec3 scale = transform->scale;
    bool is_scaled = scale.x != 0 || scale.y != 0 || scale.z != 0;
    return (affine){scaled_rotation(transform->rotation, is_scaled ? scale : (ql_vec3){1, 1, 1}), transform->position};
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
