// Cloth: a mesh that hangs from its pins, and blows in the world's wind. docs/cloth.md is the guide.
#ifndef QIANLI_CLOTH_H
#define QIANLI_CLOTH_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    QL_MOST_CAPSULES = 32,
    QL_MOST_CLOTH_PINS = 1024,
    QL_MOST_CLOTH_TRIANGLES = 32768, // In each of an object's meshes.
};

// A limb that cloth cannot enter. Each end goes with a node of the body, and is given in that node's space.
typedef struct ql_capsule {
    float radius_m;
    ql_vec3 from, to;
    const char *from_node; // Default: the body itself.
    const char *to_node;   // Default: `from_node`.
} ql_capsule;

// Text and arrays are copied.
typedef struct ql_cloth_desc {
    ql_material only; // Only the parts that have this material are cloth. Default: all.

    // Pinned vertices go with the object, or with their joints if the mesh is skinned. Default: the mesh's top edge, as
    // it stands when it is first drawn.
    const ql_bounds *pins; // In the mesh's space.
    uint32_t pin_count;
    bool pins_red; // Vertices whose colour is over half red.

    float kg_per_m2; // Default 0.3. Silk is 0.06, and felt 1.
    float stiffness; // Against bending, from 0 to 1. Default 0.3.
    float stretch;   // The share by which it may grow, up to 1. Default: none.
    float drag;      // How much the air holds it, up to 10. Default 1.

    ql_object body; // That the capsules belong to. Default: its parent; or itself, if it has none or has their nodes.
    const ql_capsule *capsules;
    uint32_t capsule_count;
    bool no_ground; // Default: it lies on the plane of what is under it.
} ql_cloth_desc;

// Makes the object cloth, which starts again from its rest. NULL makes it rigid.
QL_API void ql_object_set_cloth(ql_world *world, ql_object object, const ql_cloth_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
