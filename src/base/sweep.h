// A ray or a sphere that travels in a straight line, and its tests against boxes and triangles.
//
// Triangles are tested in doubles, in the sweep's own space, where it starts at zero and runs along +z. A shared edge
// then gives both its triangles the same number, so no ray slips between them: Woop, Benthin and Wald, "Watertight
// Ray/Triangle Intersection" (2013). Boxes are tested in floats, and are grown by all that rounding could lose.
#pragma once

#include "base/maths.h"

typedef struct sweep {
    ql_point origin;
    ql_point axes[3]; // Its own space's, in the world. The last is its direction.
    double radius_m;
    double distance_m; // How far it may go. Each contact shortens it.

    // The nearest contact so far, in its own space.
    ql_point contact, normal;
} sweep;

// `direction` is not zero.
sweep sweep_begin(ql_point origin, ql_vec3 direction, double radius_m, double distance_m);

// A direction or an offset of the sweep's own space, in the world's axes; and the reverse.
ql_point sweep_to_world(const sweep *path, ql_point vector);
ql_point sweep_from_world(const sweep *path, ql_point vector);

// True if the triangle, which is in the sweep's space, is the nearest contact so far. A sweep that starts behind a
// triangle meets it only if it is `two_sided`. A sphere that starts in contact meets it at once, unless it is leaving.
bool sweep_triangle(sweep *path, const ql_point corners[3], bool two_sided);

// The sweep in the space of some boxes.
typedef struct box_probe {
    double start_m; // Distances are counted from here, near the boxes, so that floats can hold them.
    float m_per_unit[3];
    float entry_origin[3], exit_origin[3];
    bool enters_high[3];
} box_probe;

// The sweep as a line in another space. The sphere spans `reach` to each side along each axis.
typedef struct sweep_line {
    ql_point origin, units_per_m, reach;
} sweep_line;

// For boxes that lie within `radius` of `centre`.
box_probe probe_boxes(const sweep_line *line, float3 centre, float radius);

// Four boxes, by axis.
typedef struct box_quad {
    float low[3][4], high[3][4];
} box_quad;

// Where the sweep enters each box, counted from `start_m`; or INFINITY if it does not.
static inline void probe_quad(const box_probe *probe, const sweep *path, const box_quad *boxes, float *restrict entries)
{
    float first[4];
    float last[4];
    for (int i = 0; i < 4; i++) {
        first[i] = (float)-probe->start_m;
        last[i] = (float)(path->distance_m - probe->start_m);
    }
    for (int axis = 0; axis < 3; axis++) {
        const float *fronts = probe->enters_high[axis] ? boxes->high[axis] : boxes->low[axis];
        const float *backs = probe->enters_high[axis] ? boxes->low[axis] : boxes->high[axis];
#pragma GCC unroll 1 // Once unrolled, it is no longer turned into vector instructions.
        for (int i = 0; i < 4; i++) {
            float entry = (fronts[i] - probe->entry_origin[axis]) * probe->m_per_unit[axis];
            float exit = (backs[i] - probe->exit_origin[axis]) * probe->m_per_unit[axis];
            first[i] = MAX(first[i], entry);
            last[i] = MIN(last[i], exit);
        }
    }
    for (int i = 0; i < 4; i++)
        entries[i] = first[i] <= last[i] ? first[i] : INFINITY;
}

// Whether a box that is entered there can still hold a nearer contact.
static inline bool probe_reaches(const box_probe *probe, const sweep *path, float entry)
{
    return entry < INFINITY && entry <= (float)(path->distance_m - probe->start_m);
}
