// A material as the importer and the API both describe it.
#pragma once

#include "asset/lobes_shared.h"
#include "asset/slots_shared.h"
#include "asset/sway_shared.h"

#include <math.h>
#include <qianli/material.h>

#define ENDLESS_IOR 1e6f // What glTF means by 0.

typedef uint32_t texture_slot;

typedef enum texture_wrap {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
} texture_wrap;

typedef enum texture_mips {
    MIPS_LINEAR,
    MIPS_NEAREST,
    MIPS_NONE,
} texture_mips;

typedef struct texture_sampler {
    texture_wrap wrap_u, wrap_v;
    bool magnify_nearest, minify_nearest;
    texture_mips mips;
} texture_sampler;

typedef struct texture_use {
    bool present;
    uint32_t texture; // Among those of the material's owner.
    texture_sampler sampler;
    uint32_t uv_set;   // 0 or 1.
    float3 u_from_uv1; // Dotted with (u, v, 1).
    float3 v_from_uv1;
    uint32_t image_key; // A hash of a glTF image's file, by which a bake knows it; or 0.
} texture_use;

typedef struct asset_material {
    float4 base_color;
    float metallic;
    float roughness; // In a specular-glossiness material, 1 - glossiness.
    float specular;
    float3 specular_color; // In a specular-glossiness material, the reflectance itself.
    float ior;
    float3 emission; // cd/m², with its strength applied.
    float normal_scale;
    float occlusion_strength;
    float alpha_cutoff; // 0 is opaque.
    bool blended;
    float most_alpha; // That its texture and vertices give, before the base colour's.
    float transmission;
    float thickness;         // In the mesh's units. 0 is a thin wall.
    float3 extinction_per_m; // Within it.
    bool double_sided;
    bool specular_glossiness;
    bool unlit;
    bool transmits_base_color; // In place of the translucent colour.
    material_lobes lobes;
    ql_wave wave;
    material_sway sway;
    float softness_m;
    texture_use textures[SLOT_COUNT];

    // A terrain's or a lawn's own material has a record on the GPU, and gives its instances these flags.
    gpu_address land;
    uint32_t land_flags;
} asset_material;

// glTF's default for every field.
static inline asset_material material_defaults(void)
{
    return (asset_material){.base_color = {{1, 1, 1, 1}},
                            .metallic = 1,
                            .roughness = 1,
                            .specular = 1,
                            .specular_color = {{1, 1, 1}},
                            .ior = 1.5f,
                            .most_alpha = 1,
                            .normal_scale = 1,
                            .occlusion_strength = 1,
                            .lobes = {.translucent_color = {{1, 1, 1}},
                                      .coat_normal_scale = 1,
                                      .grain = {{1, 0}},
                                      .film_ior = 1.3f,
                                      .film_nm = {{100, 400}}}};
}

// The UV set that its tangents follow, or NO_TANGENTS.
static inline uint32_t material_tangent_set(const asset_material *material)
{
    const texture_slot directed[] = {SLOT_NORMAL, SLOT_COAT_NORMAL, SLOT_ANISOTROPY};
    for (size_t i = 0; i < sizeof directed / sizeof *directed; i++)
        if (material->textures[directed[i]].present)
            return material->textures[directed[i]].uv_set;
    return material->lobes.anisotropy > 0 || material->lobes.hair > 0 ? 0 : NO_TANGENTS;
}

static inline bool material_is_skin(const asset_material *material)
{
    return material->lobes.scatter_m.r > 0;
}

// Of a medium that turns white light to `color` over a distance, which is 0 for a clear one.
static inline float3 extinction_for(float3 color, float distance_m)
{
    float3 extinction = {{0, 0, 0}};
    for (int i = 0; i < 3 && distance_m > 0; i++)
        extinction.raw[i] = fminf(-logf(fminf(fmaxf(color.raw[i], 1e-9f), 1)) / distance_m, 1e30f);
    return extinction;
}

static inline material_sway sway_from(float height, float flexibility, float flutter)
{
    const float most_flexible = 3;
    return (material_sway){
        .height = fmaxf(height, 0), fminf(fmaxf(flexibility, 0), most_flexible), fminf(fmaxf(flutter, 0), 1)};
}

// For a surface that was given no material. glTF's own default is a rough white metal, which hides shape.
static inline asset_material material_plain(void)
{
    asset_material plain = material_defaults();
    plain.base_color = (float4){{0.7f, 0.7f, 0.7f, 1}};
    plain.metallic = 0;
    plain.roughness = 0.7f;
    return plain;
}
