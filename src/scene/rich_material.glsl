// The parts of the surface function that only the rich material program has.
#ifndef SCENE_RICH_MATERIAL_GLSL
#define SCENE_RICH_MATERIAL_GLSL

#include "scene/material.glsl"
#include "shading/thin_film.glsl"

// Moves the UVs to where the eye's ray meets the height map, which also gives the normal if no map does.
relief_point material_relief(gpu_scene scene, gpu_material_pointer material, inout surface_input point)
{
    relief_point relief;
    relief.depth = 0;
    if (!material_has(material, SLOT_HEIGHT))
        return relief;

    gpu_texture_use use = material.at[0].maps[SLOT_HEIGHT];
    float depth_m = material.at[0].lobes.relief_m;
    mat3x2 uv_from_step = transpose(mat2(use.u_from_uv1.xy, use.v_from_uv1.xy)) *
                          ((use.sampler_and_set & 1) == 0 ? point.uv_from_step[0] : point.uv_from_step[1]);
    relief =
        relief_of(scene.texture_table.at[use.entry], use, mapped_uv(use, point), point.normal, uv_from_step * depth_m);
    relief_descend(relief, point.toward_eye);

    vec3 moved = -relief_run(relief, point.toward_eye) * relief.depth * depth_m;
    point.uvs[0].value += point.uv_from_step[0] * moved;
    point.uvs[1].value += point.uv_from_step[1] * moved;
    if (!material_has(material, SLOT_NORMAL))
        point.normal = relief_normal(relief);
    return relief;
}

// Fills all of `result.rich` but its relief.
void material_add_lobes(gpu_scene scene, gpu_material_pointer material, surface_input point, inout surface result)
{
#define TEXEL(slot) material_texel(scene, material, slot, point, true)
    material_lobes lobes = material.at[0].lobes;
    result.is_rich = (material.at[0].flags & MATERIAL_IS_RICH) != 0;
    result.rich.sheen = lobes.sheen_color * TEXEL(SLOT_SHEEN_COLOR).rgb;
    result.rich.sheen_roughness = lobes.sheen_roughness * TEXEL(SLOT_SHEEN_ROUGHNESS).a;

    result.rich.coat = lobes.coat * TEXEL(SLOT_COAT).r;
    result.rich.coat_roughness = filtered_roughness(lobes.coat_roughness * TEXEL(SLOT_COAT_ROUGHNESS).g,
                                                    point.normal_spread, result.rich.coat_is_mirror);
    result.rich.coat_normal = point.normal;
    if (material_has(material, SLOT_COAT_NORMAL))
        result.rich.coat_normal = bumped_normal(point, TEXEL(SLOT_COAT_NORMAL), lobes.coat_normal_scale);

    vec3 comb = TEXEL(SLOT_ANISOTROPY).rgb;
    vec2 grain = material_has(material, SLOT_ANISOTROPY) ? comb.xy * 2 - 1 : vec2(1, 0);
    result.rich.anisotropy = lobes.anisotropy * comb.b;
    result.rich.grain =
        mat2x3(point.tangent, point.bitangent) * mat2(lobes.grain, -lobes.grain.y, lobes.grain.x) * grain;

    result.rich.scatter_m = lobes.scatter_m * TEXEL(SLOT_SCATTER).r;

    // The surface's own lobe is left to reflect its surroundings, dully. A normal map tips each fibre.
    const float roughness_of_hair = 0.7;
    vec3 along = normalize_or(cross(result.rich.grain, result.normal), result.normal) *
                 sign(dot(cross(point.tangent, point.bitangent), point.normal));
    result.rich.fibre = fibre_point(lobes.hair, along, result.roughness, lobes.hair_tilt, 0);
    result.roughness = mix(result.roughness, max(result.roughness, roughness_of_hair), lobes.hair);
    result.is_mirror = result.is_mirror && lobes.hair == 0;

    float iridescence = lobes.iridescence * TEXEL(SLOT_IRIDESCENCE).r;
    if (iridescence > 0) {
        float thickness_nm = mix(lobes.film_nm.x, lobes.film_nm.y, TEXEL(SLOT_FILM_THICKNESS).g);
        vec3 filmed = film_reflectance(result.reflectance, saturate(dot(result.normal, point.toward_eye)),
                                       lobes.film_ior, thickness_nm);
        result.reflectance = mix(result.reflectance, filmed, iridescence);
    }
#undef TEXEL
}

#endif
