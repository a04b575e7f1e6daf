// Maths: cglm's float vectors, and the double-precision places and transforms that it lacks.
#pragma once

#include "base/shared.h"

#include <cglm/struct.h>
#include <float.h>
#include <math.h>
#include <qianli/types.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

static inline uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

// The least that is no smaller.
static inline uint32_t power_of_two_from(uint32_t value)
{
    return value <= 1 ? 1 : 2U << (31U - (uint32_t)__builtin_clz(value - 1));
}

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

// The API's rule for a field whose zero picks a default: a negative number is a true zero.
static inline float or_default(float value, float fallback)
{
    return value == 0 ? fallback : MAX(value, 0);
}

// From 0 to 1. Any run of indices is spread evenly.
static inline float golden_turns(uint32_t index)
{
    return (float)(index * 2654435769U) / 4294967296.0f;
}

static inline float3 float3_from(ql_vec3 vector)
{
    return (float3){{vector.x, vector.y, vector.z}};
}

static inline ql_rgb rgb_from(float3 color)
{
    return (ql_rgb){color.r, color.g, color.b};
}

// The API's rule for a colour: all zero is white, and alpha 0 is 1.
static inline float4 color_or_white(ql_rgba color)
{
    if (color.r == 0 && color.g == 0 && color.b == 0 && color.a == 0)
        return GLMS_VEC4_ONE;
    return glms_vec4_clamp((float4){{color.r, color.g, color.b, or_default(color.a, 1)}}, 0, 1);
}

// As GLSL's packUnorm4x8.
static inline uint32_t pack_color(float4 color)
{
    uint32_t packed = 0;
    for (uint32_t i = 0; i < 4; i++)
        packed |= (uint32_t)lrintf(255 * color.raw[i]) << 8 * i;
    return packed;
}

static inline uint32_t snorm16(float value)
{
    return (uint16_t)(int32_t)(value * 32767 + copysignf(0.5f, value));
}

// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors" (2014). +Z is the centre.
static inline uint32_t pack_direction(float3 direction)
{
    float scale = 1 / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z));
    float x = direction.x * scale;
    float y = direction.y * scale;
    if (direction.z >= 0)
        return snorm16(x) | snorm16(y) << 16U;
    return snorm16(copysignf(1 - fabsf(y), x)) | snorm16(copysignf(1 - fabsf(x), y)) << 16U;
}

static inline float luminance(float3 color)
{
    return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z; // Rec. 709.
}

static inline ql_point point_add_scaled(ql_point start, float3 direction, double distance)
{
    return (ql_point){start.x + direction.x * distance, start.y + direction.y * distance,
                      start.z + direction.z * distance};
}

// `to - from`, which is small enough for floats where the points themselves are not.
static inline float3 point_offset(ql_point to, ql_point from)
{
    return (float3){{(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)}};
}

static inline double point_along(ql_point point, float3 axis)
{
    return point.x * axis.x + point.y * axis.y + point.z * axis.z;
}

// A linear map in floats, then a translation in doubles.
typedef struct affine {
    mat3s linear;
    ql_point translation;
} affine;

affine affine_identity(void);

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

// Applies the defaults of ql_transform: a zero rotation is none, and a zero scale is 1.
static inline affine affine_from_transform(const ql_transform *transform)
{
    ql_vec3 scale = transform->scale;
    bool is_scaled = scale.x != 0 || scale.y != 0 || scale.z != 0;
    return (affine){scaled_rotation(transform->rotation, is_scaled ? scale : (ql_vec3){1, 1, 1}), transform->position};
}

// `outer` after `inner`.
affine affine_multiply(const affine *outer, const affine *inner);

static inline ql_point affine_apply(const affine *transform, ql_point point)
{
    ql_point result = point_add_scaled(transform->translation, transform->linear.col[0], point.x);
    result = point_add_scaled(result, transform->linear.col[1], point.y);
    return point_add_scaled(result, transform->linear.col[2], point.z);
}

// False, with `inverse` unchanged, if the transform flattens space.
bool affine_invert(const affine *transform, affine *inverse);

// The nearest rotation and scale, with any mirroring in x. Exact unless the transform shears.
ql_transform affine_to_transform(const affine *transform);

// The rotation that keeps the transform's -Z, and its +Y as nearly as it can, with no scale, shear or mirroring.
mat3s affine_aim(const affine *transform);
ql_quat quat_from_axes(mat3s axes);

static inline bool turns_are_equal(const ql_transform *first, const ql_transform *second)
{
    return first->rotation.x == second->rotation.x && first->rotation.y == second->rotation.y &&
           first->rotation.z == second->rotation.z && first->rotation.w == second->rotation.w &&
           first->scale.x == second->scale.x && first->scale.y == second->scale.y && first->scale.z == second->scale.z;
}

static inline bool points_are_equal(ql_point first, ql_point second)
{
    return first.x == second.x && first.y == second.y && first.z == second.z;
}

static inline bool transforms_are_equal(const ql_transform *first, const ql_transform *second)
{
    return points_are_equal(first->position, second->position) && turns_are_equal(first, second);
}

bool affine_is_finite(const affine *transform);

// No length grows by more than this factor. Exact unless the transform shears.
static inline float affine_largest_scale(const affine *transform)
{
    // Gershgorin's bound on the largest eigenvalue of the Gram matrix, which is diagonal without shear.
    const float3 *axis = transform->linear.col;
    float xy = fabsf(glms_vec3_dot(axis[0], axis[1]));
    float xz = fabsf(glms_vec3_dot(axis[0], axis[2]));
    float yz = fabsf(glms_vec3_dot(axis[1], axis[2]));
    float x = glms_vec3_norm2(axis[0]) + xy + xz;
    float y = glms_vec3_norm2(axis[1]) + xy + yz;
    float z = glms_vec3_norm2(axis[2]) + xz + yz;
    return sqrtf(MAX(x, MAX(y, z)));
}

// The rotation's matrix. A zero quaternion is no rotation, and any other is normalised.
mat3s rotation_matrix(ql_quat rotation);

ql_bounds bounds_empty(void);
bool bounds_is_empty(const ql_bounds *bounds);

static inline void bounds_add(ql_bounds *bounds, const ql_bounds *other)
{
    bounds->min = (ql_point){MIN(bounds->min.x, other->min.x), MIN(bounds->min.y, other->min.y),
                             MIN(bounds->min.z, other->min.z)};
    bounds->max = (ql_point){MAX(bounds->max.x, other->max.x), MAX(bounds->max.y, other->max.y),
                             MAX(bounds->max.z, other->max.z)};
}

// The bounds of a transformed box.
static inline ql_bounds bounds_of_box(const affine *transform, float3 min, float3 max)
{
    float3 middle = glms_vec3_center(min, max);
    float3 reach = {{0, 0, 0}};
    for (int axis = 0; axis < 3; axis++)
        reach = glms_vec3_muladds(glms_vec3_abs(transform->linear.col[axis]), max.raw[axis] - middle.raw[axis], reach);

    ql_point centre = affine_apply(transform, (ql_point){middle.x, middle.y, middle.z});
    return (ql_bounds){point_add_scaled(centre, reach, -1), point_add_scaled(centre, reach, 1)};
}

ql_point bounds_centre(const ql_bounds *bounds);

// Half the diagonal.
float bounds_radius(const ql_bounds *bounds);

// Corner 0 to 7; bits 0, 1 and 2 choose the maximum in x, y and z.
ql_point bounds_corner(const ql_bounds *bounds, uint32_t corner);
