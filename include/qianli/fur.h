// Fur on any object, skinned or not. docs/fur.md is the guide.
#ifndef QIANLI_FUR_H
#define QIANLI_FUR_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each hair has the colour of the surface at its root. Textures are QL_TEXTURE_DATA, on the first UV set.
typedef struct ql_fur_desc {
    float length_m;    // Default: a fortieth of the object's size.
    float thickness_m; // Of a hair at its root. Default: a 300th of its length.
    float density;     // Up to 4. Default 1, which hides the skin.
    float clumping;    // How far the tips of a tuft draw together, from 0 to 1. Default 0.5.
    float messiness;   // From 0 to 1. Default 0.3.
    float droop;       // Under its own weight, from 0 to 1. Default 0.2.
    float flexibility; // To the wind, and to the object's motion, up to 4. Default 1.
    float roughness;   // Default 0.45.
    ql_vec3 comb;      // The way that it lies, along the mesh's axes. A length of 1 lays it nearly flat.
    ql_rgb root_tint;  // These multiply its colour. Default: white.
    ql_rgb tip_tint;
    ql_material only;           // It grows only on the parts that have this material. Default: on all.
    ql_texture length_texture;  // Red.
    ql_texture density_texture; // Red.
    ql_texture comb_texture;    // Red and green run from -1 to 1, toward larger u and smaller v. It is added to `comb`.
} ql_fur_desc;

// Gives the object fur, or changes it. NULL takes it away. Its children have none of it.
QL_API void ql_object_set_fur(ql_world *world, ql_object object, const ql_fur_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
