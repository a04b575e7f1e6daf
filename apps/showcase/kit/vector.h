// Short names for cglm's by-value vectors, which scene code uses on nearly every line.
#ifndef SHOWCASE_KIT_VECTOR_H
#define SHOWCASE_KIT_VECTOR_H

#include <qianli/types.h>

#include <cglm/struct.h>

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

#define PI GLM_PIf
#define TAU (2 * GLM_PIf)

static inline vec3s xyz(float x, float y, float z)
{
    return (vec3s){{x, y, z}};
}

static inline vec2s xy(float x, float y)
{
    return (vec2s){{x, y}};
}

static inline ql_vec3 to_ql_vec3(vec3s a)
{
    return (ql_vec3){a.x, a.y, a.z};
}

static inline ql_point to_ql_point(vec3s a)
{
    return (ql_point){a.x, a.y, a.z};
}

// Between two places, as on a map.
static inline float apart_m(vec2s a, vec2s b)
{
    return glms_vec2_distance(a, b);
}

static inline vec3s grey(float level)
{
    return xyz(level, level, level);
}

static inline vec3s plus(vec3s a, vec3s b)
{
    return glms_vec3_add(a, b);
}

static inline vec3s minus(vec3s a, vec3s b)
{
    return glms_vec3_sub(a, b);
}

static inline vec3s times(vec3s a, float factor)
{
    return glms_vec3_scale(a, factor);
}

static inline vec3s blend(vec3s from, vec3s to, float share)
{
    return glms_vec3_lerpc(from, to, share);
}

static inline vec3s unit(vec3s a)
{
    return glms_vec3_normalize(a);
}

// How far `step` is through `count` steps, from 0 to 1.
static inline float share_of(int step, int count)
{
    return (float)step / (float)count;
}

static inline float fraction(float value)
{
    return value - floorf(value);
}

// Eases from 0 at `from` to 1 at `to`, whichever is the larger.
static inline float ramp(float from, float to, float value)
{
    return glm_smooth(glm_clamp_zo((value - from) / (to - from)));
}

// The level direction at `angle` radians from +X towards +Z.
static inline vec3s compass(float angle)
{
    return xyz(cosf(angle), 0, sinf(angle));
}

// Rolls about Z, pitches about X, and then yaws about Y.
static inline versors turn_of(vec3s degrees)
{
    versors pitch = glms_quatv(glm_rad(degrees.x), xyz(1, 0, 0));
    versors yaw = glms_quatv(glm_rad(degrees.y), xyz(0, 1, 0));
    return glms_quat_mul(glms_quat_mul(yaw, pitch), glms_quatv(glm_rad(degrees.z), xyz(0, 0, 1)));
}

// Along the cubic Bezier curve of four points.
static inline vec3s curve_at(const vec3s points[4], float along)
{
    vec3s middle = blend(points[1], points[2], along);
    return blend(blend(blend(points[0], points[1], along), middle, along),
                 blend(middle, blend(points[2], points[3], along), along), along);
}

#endif
