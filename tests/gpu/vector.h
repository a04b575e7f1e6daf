// Vectors in double precision, for the formulas that pictures are compared with.
#pragma once

#include <qianli/types.h>

#include <math.h>

typedef ql_point vector;

static inline vector add_scaled(vector a, vector b, double scale)
{
    return (vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline vector scaled(vector a, double scale)
{
    return add_scaled((vector){0}, a, scale);
}

static inline vector subtract(vector a, vector b)
{
    return add_scaled(a, b, -1);
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(vector a)
{
    return sqrt(dot(a, a));
}

static inline vector unit(vector a)
{
    return scaled(a, 1 / length(a));
}

static inline vector rotated(ql_quat rotation, vector a)
{
    vector axis = {rotation.x, rotation.y, rotation.z};
    return add_scaled(a, cross(axis, add_scaled(cross(axis, a), a, rotation.w)), 2);
}

static inline ql_vec3 narrowed(vector a)
{
    return (ql_vec3){(float)a.x, (float)a.y, (float)a.z};
}

static inline double radians(double degrees)
{
    return degrees * M_PI / 180;
}
