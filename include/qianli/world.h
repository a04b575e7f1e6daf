// Worlds.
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

// A box round every object, hidden or not.
QL_API ql_bounds ql_world_bounds(ql_world *world);

#ifdef __cplusplus
}
#endif

#endif
