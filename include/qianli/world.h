// Worlds, and the objects in them.
#ifndef QIANLI_WORLD_H
#define QIANLI_WORLD_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_world_desc {
    double time_s;
} ql_world_desc;

// A world with no lights has a sun and a sky. Returns NULL on failure, which ql_renderer_check explains.
QL_API ql_world *ql_world_create(ql_renderer *renderer, const ql_world_desc *desc);

// Destroys the world with its objects, lights, cells, portals and views. Accepts NULL.
QL_API void ql_world_destroy(ql_world *world);

// The host owns the clock: nothing moves unless one of these is called.
QL_API void ql_world_advance(ql_world *world, double seconds);
QL_API void ql_world_set_time(ql_world *world, double time_s);

// A box round every object.
QL_API ql_bounds ql_world_bounds(ql_world *world);

typedef struct ql_object_desc {
    ql_model model;       // Either a model, with its lights, cells and portals,
    ql_mesh mesh;         // or a mesh
    ql_material material; // and its material. Default: plain light grey.
    ql_transform transform;
    bool no_shadow;       // Casts none.
    bool ignores_shadows; // Receives none.
} ql_object_desc;

// Returns the zero id on failure, which ql_renderer_check explains.
QL_API ql_object ql_object_create(ql_world *world, const ql_object_desc *desc);
QL_API void ql_object_destroy(ql_world *world, ql_object object);

QL_API ql_transform ql_object_transform(ql_world *world, ql_object object);
QL_API void ql_object_set_transform(ql_world *world, ql_object object, const ql_transform *transform);
QL_API void ql_object_set_position(ql_world *world, ql_object object, ql_point position);

// Replaces `no_shadow` and `ignores_shadows`. A part of a model that its file opts out stays so.
QL_API void ql_object_set_shadows(ql_world *world, ql_object object, bool casts, bool receives);

// The object's value in QL_AOV_ID pictures, from 1 up. 0 for a stale id.
QL_API uint32_t ql_object_number(ql_world *world, ql_object object);

#ifdef __cplusplus
}
#endif

#endif
