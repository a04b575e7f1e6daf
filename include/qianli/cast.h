// Ray and sphere casts, and picking. They are answered at once on the CPU, and need no frame. docs/queries.md is the
// guide.
//
// Given a bad value, a call meets nothing, and leaves a fault for ql_renderer_check.
#ifndef QIANLI_CAST_H
#define QIANLI_CAST_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_ray {
    ql_point origin;
    ql_vec3 direction; // Of any length but zero.
} ql_ray;

typedef struct ql_cast_desc {
    ql_ray ray;
    float distance_m; // Default: no limit.
    float radius_m;   // Above 0, a sphere travels along the ray.
    uint32_t layers;  // It meets the objects that are in any of these. Default: all.
    ql_object ignore; // It passes through this object and its descendants.
    bool back_faces;  // Default: it meets only the sides of triangles that are drawn.
} ql_cast_desc;

// All zero if nothing was met.
typedef struct ql_hit {
    ql_object object;
    uint32_t node;        // The index of the node in the object's model; 0 for a mesh.
    ql_material material; // The one that is drawn there.
    ql_point point;       // On the surface.
    ql_vec3 normal;       // The triangle's, on the side that was met; or, for a sphere, toward its centre.
    double distance_m;    // That the ray, or the sphere's centre, travelled.
} ql_hit;

// Finds the first of the full-detail triangles in the way. `hit` may be NULL. A sphere that starts in contact with a
// triangle meets it at distance 0, unless it is moving away from it or along it.
QL_API bool ql_world_cast(ql_world *world, const ql_cast_desc *desc, ql_hit *hit);

// A view's points are the overlay's: from its top left corner, in the window's units or, off screen, in pixels.

// What the view shows at a point, among its layers. `hit` may be NULL. A point outside the view meets nothing.
QL_API bool ql_view_pick(ql_view *view, ql_vec2 point, ql_hit *hit);

// The ray through a point. It starts on the camera's near plane, and its direction is a metre long.
QL_API ql_ray ql_view_ray(const ql_view *view, ql_vec2 point);

// The point at which a place is shown, which may be outside the view. False, with 0, 0, unless the place is in front
// of the camera.
QL_API bool ql_view_project(const ql_view *view, ql_point place, ql_vec2 *point);

#ifdef __cplusplus
}
#endif

#endif
