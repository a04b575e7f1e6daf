// Decals: materials that are projected on whatever lies in a box. docs/decals.md is the guide.
#ifndef QIANLI_DECAL_H
#define QIANLI_DECAL_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
typedef struct ql_decal { uint64_t id; } ql_decal;
// clang-format on

typedef struct ql_decal_desc {
    ql_material material; // Gives colour, normal, roughness, metalness and emission. Its alpha is how much it covers.
    ql_object parent;     // The decal moves, scales, hides and ends with it. The box is then in its space.
    ql_point position;    // The middle of the box.
    ql_vec3 direction;    // In which it is projected: against the surface's normal. Default: down.
    float turn_degrees;   // Counter-clockwise, from where the picture's top is toward +Y; or, on a floor, toward -Z.
    ql_vec2 size_m;       // Default 1 by 1.
    float depth_m;        // Of the box, over whose outer halves it fades. Default: half its shorter side.
    ql_rect picture;      // The part of the material's textures that it shows. Default: 0, 0, 1, 1.
    float opacity;        // Up to 1. Default 1.
    float angle_degrees;  // It has faded out on a surface that is turned this far from it. Default 80; 180 is never.
    uint32_t layers;      // It marks the objects that are in any of these. Default: all.
    int32_t order;        // A higher one lies on top. Among equals, the newer does.
    float start_s;        // From when it is made, on the world's clock. It may be negative.
    float life_s;         // From its start. It is destroyed by the first frame after that. Default: no end.
    float fade_s;         // The end of its life, over which it fades. Default: a quarter of it.
    bool only_parent;     // It marks nothing else.
    bool keeps_color;     // The surface keeps its own colour, metalness and glow.
    bool keeps_roughness;
} ql_decal_desc;

// Returns the zero id on failure, which ql_renderer_check explains. A world holds at most 100,000.
QL_API ql_decal ql_decal_create(ql_world *world, const ql_decal_desc *desc);

// Times still count from when it was made.
QL_API void ql_decal_update(ql_world *world, ql_decal decal, const ql_decal_desc *desc);
QL_API void ql_decal_destroy(ql_world *world, ql_decal decal);

// Whether the id is still good. This is no fault either way.
QL_API bool ql_decal_exists(ql_world *world, ql_decal decal);

#ifdef __cplusplus
}
#endif

#endif
