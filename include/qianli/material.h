// Textures and materials made from memory. Materials follow glTF's metallic-roughness model.
#ifndef QIANLI_MATERIAL_H
#define QIANLI_MATERIAL_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ql_texture_kind {
    QL_TEXTURE_COLOR,   // sRGB with linear alpha: base colour and emission.
    QL_TEXTURE_CUTOUT,  // As colour, with mips that keep the share of texels whose alpha passes 0.5.
    QL_TEXTURE_NORMAL,  // Tangent space, +Y up.
    QL_TEXTURE_DATA,    // Linear: occlusion, roughness, metalness.
    QL_TEXTURE_BLENDED, // As colour, with mips in which clear texels have no say in the colour.
} ql_texture_kind;

typedef struct ql_texture_desc {
    uint32_t width, height; // At most 16,384 each.
    const uint8_t *pixels;  // RGBA, top row first. Copied; mips are made from it.
    ql_texture_kind kind;
    bool clamp;    // Default: repeat.
    bool nearest;  // Default: smooth when magnified. Implies `exact`.
    bool exact;    // Never block-compressed.
    bool no_cache; // For pixels that will not be seen again, which would only crowd the cache.
    bool dynamic;  // For pixels that change often. Implies `exact`; its mips are plain means, which the GPU makes.
} ql_texture_desc;

// Returns the zero id on failure.
QL_API ql_texture ql_texture_create(ql_renderer *renderer, const ql_texture_desc *desc, ql_error *error);

// The same from a PNG, JPEG, WebP or KTX2 file, which gives the size and the pixels. `desc` may be NULL.
QL_API ql_texture ql_texture_load(ql_renderer *renderer, const char *path, const ql_texture_desc *desc,
                                  ql_error *error);

// Replaces all of the texture, wherever it is used. After a failure it is as it was.
QL_API bool ql_texture_update(ql_renderer *renderer, ql_texture texture, const ql_texture_desc *desc, ql_error *error);

typedef struct ql_texture_patch {
    uint32_t x, y, width, height;
    const uint8_t *pixels; // The patch's own, as in ql_texture_desc.
} ql_texture_patch;

// Replaces a rectangle of a dynamic texture.
QL_API bool ql_texture_write(ql_renderer *renderer, ql_texture texture, const ql_texture_patch *patch, ql_error *error);

// In texels. Zero for a stale id.
QL_API ql_vec2 ql_texture_size(ql_renderer *renderer, ql_texture texture);

// Ends the id. The texture itself lives until the last material that uses it is gone.
QL_API void ql_texture_destroy(ql_renderer *renderer, ql_texture texture);

// A travelling wave, for banners and leaves. It moves a vertex at `p`, in the mesh's own space, by
//     amplitude * min(|p| / reach, 1) * sin(2 pi * (frequency_hz * time - dot(p, waves_per_unit)))
typedef struct ql_wave {
    ql_vec3 amplitude; // Zero: no wave.
    ql_vec3 waves_per_unit;
    float frequency_hz;
    float reach; // Zero: every vertex moves fully. Otherwise the mesh is pinned at its origin.
} ql_wave;

// A plant that bends in the world's wind, with its foot at the mesh's origin. Give its trunk and its leaves the same
// height and flexibility.
typedef struct ql_sway {
    float height;      // In the mesh's own units. Default: it does not sway.
    float flexibility; // Default 1: a small plant bends far, and a tall tree little. At most 3.
    float flutter;     // For leaves, from 0 to 1.
} ql_sway;

// Light that passes through a surface, tinted by its base colour and blurred by its roughness.
typedef struct ql_glass {
    float transmission;              // From 0 to 1. Default: none.
    float thickness;                 // In the mesh's own units. Default: a thin wall, which does not bend light.
    ql_rgb tint;                     // What white light has turned to,
    float tint_distance_m;           // after this far inside. Default: clear.
    ql_texture transmission_texture; // Red.
    ql_texture thickness_texture;    // Green.
} ql_glass;

// A clear varnish over the whole material.
typedef struct ql_clearcoat {
    float strength;               // From 0 to 1. Default: none.
    float roughness;              // Default: a mirror, or 1 with a texture.
    float normal_scale;           // Default 1.
    ql_texture strength_texture;  // Red.
    ql_texture roughness_texture; // Green.
    ql_texture normal_texture;    // Default: the mesh's normal, whatever the material's own map says.
} ql_clearcoat;

// The soft rim of cloth.
typedef struct ql_sheen {
    ql_rgb color;    // Default: none.
    float roughness; // Default 0.5, or 1 with a texture.
    ql_texture color_texture;
    ql_texture roughness_texture; // Alpha.
} ql_sheen;

// Highlights that stretch along the mesh's tangent, as on brushed metal.
typedef struct ql_anisotropy {
    float strength;               // From 0 to 1. Default: none.
    float rotation_degrees;       // From the tangent toward the bitangent.
    ql_texture direction_texture; // QL_TEXTURE_DATA. Red and green run from -1 to 1; blue scales the strength.
} ql_anisotropy;

// The colours of a thin film, such as oil or soap.
typedef struct ql_iridescence {
    float strength;               // From 0 to 1. Default: none.
    float ior;                    // The film's. Default 1.3.
    float thickness_nm;           // Default 400.
    float least_thickness_nm;     // Where the texture is 0. Default 100.
    ql_texture strength_texture;  // Red.
    ql_texture thickness_texture; // Green.
} ql_iridescence;

// Light that is scattered out of the far side of a leaf or of paper.
typedef struct ql_translucency {
    float share;              // Of the diffuse light, from 0 to 1. Default: none.
    ql_rgb color;             // Default: the base colour, with its texture and the vertices' colours.
    ql_texture share_texture; // Alpha.
    ql_texture color_texture;
} ql_translucency;

// Light that travels under the surface, as in skin, wax or jade, and comes through where it is thin.
typedef struct ql_subsurface {
    float strength;              // It multiplies the reach: 1 for skin. Default: none.
    ql_rgb reach_mm;             // Of each colour. Default: skin's 1.4, 0.65, 0.4.
    ql_texture strength_texture; // Red.
} ql_subsurface;

// The highlights of fibres, for cards of hair. The roughness widens them, and `anisotropy` turns and combs the fibres.
typedef struct ql_hair {
    float strength;     // From 0 to 1. Default: none.
    float tilt_degrees; // Of the scales, which parts the two highlights. Default 3.
} ql_hair;

// Relief under the mesh's surface, which hides and shadows itself. It needs both fields.
typedef struct ql_parallax {
    ql_texture height_texture; // QL_TEXTURE_DATA. Red: 1 lies on the mesh,
    float depth_m;             // and 0 this far under it.
} ql_parallax;

typedef struct ql_material_desc {
    ql_rgba base_color; // All zero is white, and alpha 0 is 1; so black is {0, 0, 0, 1}.
    float metallic;
    float roughness;    // Default 0.5, or 1 with a texture. QL_NONE is a mirror.
    float specular;     // Strength of a non-metal's reflection. Default 1. QL_NONE is a Lambert surface.
    ql_rgb emission;    // cd/m².
    float alpha_cutoff; // Above 0, the surface has holes where its alpha is less than this.
    float normal_scale; // Default 1.
    bool double_sided;
    bool blended; // Alpha is how much the surface covers of what is behind it. `alpha_cutoff` is then ignored.
    float ior;    // The index of refraction, from 1 up. Default 1.5.
    ql_texture base_color_texture;
    ql_texture metallic_roughness_texture; // Green scales roughness and blue metalness.
    ql_texture normal_texture;
    ql_texture occlusion_texture; // Red.
    ql_texture emission_texture;
    ql_wave wave;
    ql_sway sway;
    ql_glass glass;
    ql_clearcoat clearcoat;
    ql_sheen sheen;
    ql_anisotropy anisotropy;
    ql_iridescence iridescence;
    ql_translucency translucency;
    ql_parallax parallax;
    ql_subsurface subsurface;
    ql_hair hair;     // Its fibres run from root to tip the way that v grows.
    float softness_m; // How far footprints sink into it, up to 0.5: about 0.03 for sand, and 0.12 for snow.
    bool unlit;       // It shows its base colour, whatever the light and the exposure.
} ql_material_desc;

// Returns the zero id on failure.
QL_API ql_material ql_material_create(ql_renderer *renderer, const ql_material_desc *desc, ql_error *error);

// Replaces the material, in every object that uses it. It may be a model's, which keeps what a descriptor cannot hold,
// such as its textures' transforms. After a failure it is as it was.
QL_API bool ql_material_update(ql_renderer *renderer, ql_material material, const ql_material_desc *desc,
                               ql_error *error);

// A descriptor that would leave the material as it is: change a field, and update. Zero for a stale id.
QL_API ql_material_desc ql_material_describe(ql_renderer *renderer, ql_material material);

// Ends the id. The material itself lives until the last object that uses it is gone.
QL_API void ql_material_destroy(ql_renderer *renderer, ql_material material);

#ifdef __cplusplus
}
#endif

#endif
