// Debug lines and shapes, drawn over every view of a world after its tone map.
//
// They are immediate: ql_renderer_draw drops them once they are drawn, and so does a QL_AOV_DISPLAY still of the world.
// Faults are kept for ql_renderer_check. A world holds at most a million lines.
#ifndef QIANLI_DEBUG_H
#define QIANLI_DEBUG_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_debug_style {
    ql_rgba color;  // sRGB. All zero is white, and alpha 0 is 1.
    float width;    // In points. Default 1.5.
    float hidden;   // How strongly it shows where something is in front of it, from 0 to 1. Default: not at all.
    double seconds; // Above 0, it stays for this much of the world's time.
} ql_debug_style;

QL_API void ql_debug_line(ql_world *world, ql_point from, ql_point to, const ql_debug_style *style);
QL_API void ql_debug_arrow(ql_world *world, ql_point from, ql_point to, const ql_debug_style *style);

// `transform` may be NULL, for a box in the world's own space.
QL_API void ql_debug_box(ql_world *world, ql_bounds box, const ql_transform *transform, const ql_debug_style *style);
QL_API void ql_debug_circle(ql_world *world, ql_point centre, ql_vec3 normal, float radius_m,
                            const ql_debug_style *style);
QL_API void ql_debug_sphere(ql_world *world, ql_point centre, float radius_m, const ql_debug_style *style);

// `from` and `to` are the centres of its round ends.
QL_API void ql_debug_capsule(ql_world *world, ql_point from, ql_point to, float radius_m, const ql_debug_style *style);

// The transform's x, y and z, in red, green and blue.
QL_API void ql_debug_axes(ql_world *world, const ql_transform *transform, float length_m, const ql_debug_style *style);

#ifdef __cplusplus
}
#endif

#endif
