// Sums of squared distances to planes. Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics"
// (1997).
#pragma once

#include "base/maths.h"

// A symmetric 3 x 3 matrix.
typedef struct symmetric {
    float3 diagonal;
    float xy, yz, zx;
} symmetric;

static inline void symmetric_add(symmetric *sum, const symmetric *other, float weight)
{
    sum->diagonal = glms_vec3_muladds(other->diagonal, weight, sum->diagonal);
    sum->xy += other->xy * weight;
    sum->yz += other->yz * weight;
    sum->zx += other->zx * weight;
}

// Adds the vector's outer product with itself.
static inline void symmetric_add_square(symmetric *sum, float3 v, float weight)
{
    symmetric_add(sum, &(symmetric){glms_vec3_mul(v, v), v.x * v.y, v.y * v.z, v.z * v.x}, weight);
}

static inline float3 symmetric_times(const symmetric *m, float3 v)
{
    return (float3){{m->diagonal.x * v.x + m->xy * v.y + m->zx * v.z, m->xy * v.x + m->diagonal.y * v.y + m->yz * v.z,
                     m->zx * v.x + m->yz * v.y + m->diagonal.z * v.z}};
}

static inline float symmetric_along(const symmetric *m, float3 v)
{
    return glms_vec3_dot(v, symmetric_times(m, v));
}

static inline float symmetric_trace(const symmetric *m)
{
    return m->diagonal.x + m->diagonal.y + m->diagonal.z;
}

// The sum of its elements' squares.
static inline float symmetric_norm2(const symmetric *m)
{
    return glms_vec3_norm2(m->diagonal) + 2 * (m->xy * m->xy + m->yz * m->yz + m->zx * m->zx);
}

// A function of the offset from its own vertex, which keeps floats exact enough for small details of large things.
typedef struct quadric {
    symmetric curvature;
    float3 slope; // Half the gradient.
    float value;
} quadric;

// The same function, of offsets from a vertex that has moved by `step`.
static inline quadric quadric_moved(const quadric *from, float3 step)
{
    float3 slope = glms_vec3_add(from->slope, symmetric_times(&from->curvature, step));
    return (quadric){from->curvature, slope, from->value + glms_vec3_dot(step, glms_vec3_add(from->slope, slope))};
}

static inline void quadric_add(quadric *sum, const quadric *other)
{
    symmetric_add(&sum->curvature, &other->curvature, 1);
    sum->slope = glms_vec3_add(sum->slope, other->slope);
    sum->value += other->value;
}
