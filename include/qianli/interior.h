// Cells and portals: the rooms of a building and the openings between them. A view draws only the cells that it can
// see through open portals. All that lies in no cell is the outdoors, which is seen and hidden in the same way.
//
// Nothing is assigned by hand: objects and lights belong to every cell that their bounds touch, and a portal joins the
// cells on each side of it. docs/interiors.md has the rules for placing them.
#ifndef QIANLI_INTERIOR_H
#define QIANLI_INTERIOR_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_cell { uint64_t id; } ql_cell;
typedef struct ql_portal { uint64_t id; } ql_portal;
// clang-format on

// A box that can be seen into, and out of, only through portals. Its faces lie inside its walls, floor and ceiling.
// Cells that overlap by more than half a metre are one space, so several make a room of any shape.
typedef struct ql_cell_desc {
    ql_point centre;
    ql_vec3 size_m; // Each above 0.
    ql_quat rotation;
} ql_cell_desc;

// Returns the zero id on failure, which ql_renderer_check explains.
QL_API ql_cell ql_cell_create(ql_world *world, const ql_cell_desc *desc);
QL_API void ql_cell_update(ql_world *world, ql_cell cell, const ql_cell_desc *desc);
QL_API void ql_cell_destroy(ql_world *world, ql_cell cell);

// A rectangle that covers an opening, and is seen through either way. It joins the cells within 0.3 m of its faces.
typedef struct ql_portal_desc {
    ql_point centre;
    ql_vec3 size_m; // Width and height, each above 0; and, for a passage through a thick wall, its depth along z.
    ql_quat rotation;
    bool closed;
} ql_portal_desc;

// Returns the zero id on failure, which ql_renderer_check explains.
QL_API ql_portal ql_portal_create(ql_world *world, const ql_portal_desc *desc);

// These two refuse a model's portal, which moves and ends with its object.
QL_API void ql_portal_update(ql_world *world, ql_portal portal, const ql_portal_desc *desc);
QL_API void ql_portal_destroy(ql_world *world, ql_portal portal);

// A closed portal hides what is beyond it, so close it only while an opaque door fills it. The door itself is drawn.
QL_API void ql_portal_set_open(ql_world *world, ql_portal portal, bool open);
QL_API bool ql_portal_is_open(ql_world *world, ql_portal portal);

// The object's own copy of the first portal of this name in its model. The zero id, with a fault, if there is none.
QL_API ql_portal ql_object_portal(ql_world *world, ql_object object, const char *name);

#ifdef __cplusplus
}
#endif

#endif
