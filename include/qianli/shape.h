// Meshes of simple shapes.
#ifndef QIANLI_SHAPE_H
#define QIANLI_SHAPE_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_shape_kind {
    QL_SHAPE_BOX,
    QL_SHAPE_SPHERE,
    QL_SHAPE_PLANE, // It faces +Y.
    QL_SHAPE_CYLINDER,
    QL_SHAPE_CAPSULE,
    QL_SHAPE_CONE, // Its tip is up.
    QL_SHAPE_TORUS,
} ql_shape_kind;

// A shape's box is centred on its origin, and its axis is Y. Fields that it has no use for are ignored.
typedef struct ql_shape_desc {
    ql_shape_kind kind;
    ql_vec3 size;      // Of a box, or of a plane in x and z. A zero is 1.
    float radius;      // Default 0.5. A torus's is to the middle of its tube.
    float height;      // Default 1. A capsule's includes its ends, and is by default four times its radius.
    float tube_radius; // Default: a third of `radius`.
    uint32_t segments; // Round the axis, default 64; or along a flat side, default 1. At most 1,024.
} ql_shape_desc;

// With normals, tangents, and UVs from 0 to 1 on each face. Returns the zero id on failure.
QL_API ql_mesh ql_mesh_create_shape(ql_renderer *renderer, const ql_shape_desc *desc, ql_error *error);

#ifdef __cplusplus
}
#endif

#endif
