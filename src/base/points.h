// Vector algebra in doubles.
#pragma once

#include <math.h>
#include <qianli/types.h>

static inline ql_point point_scale(ql_point vector, double factor)
{
    return (ql_point){vector.x * factor, vector.y * factor, vector.z * factor};
}

// `start + step * share`.
static inline ql_point point_step(ql_point start, ql_point step, double share)
{
    return (ql_point){start.x + step.x * share, start.y + step.y * share, start.z + step.z * share};
}

static inline ql_point point_minus(ql_point to, ql_point from)
{
    return (ql_point){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline ql_vec3 point_narrow(ql_point vector)
{
    return (ql_vec3){(float)vector.x, (float)vector.y, (float)vector.z};
}

static inline double point_dot(ql_point first, ql_point second)
{
    return first.x * second.x + first.y * second.y + first.z * second.z;
}

static inline ql_point point_cross(ql_point first, ql_point second)
{
    return (ql_point){first.y * second.z - first.z * second.y, first.z * second.x - first.x * second.z,
                      first.x * second.y - first.y * second.x};
}

static inline double point_length(ql_point vector)
{
    return sqrt(point_dot(vector, vector));
}

static inline ql_point point_unit(ql_point vector)
{
    return point_scale(vector, 1 / point_length(vector));
}
