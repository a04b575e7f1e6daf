// The surface function: glTF's materials, from interpolated attributes and their gradients.
#ifndef SCENE_MATERIAL_GLSL
#define SCENE_MATERIAL_GLSL

#include "scene/scene_shared.h"
#include "shading/gbuffer.glsl"

// With its change for one pixel to the right and one down.
struct varying_uv {
    vec2 value, across, down;
};

// Directions are in eye space, and already turned to the side that is seen.
struct surface_input {
    varying_uv uvs[2];
    vec4 color;
    vec3 normal, tangent, bitangent;
    vec3 face_normal;
    float normal_spread; // The squared change in the normal for a pixel across, plus that for one down.
    vec3 toward_eye;
    mat3x2 uv_from_step[2]; // For a step in eye space.
};

bool material_has(gpu_material_pointer material, uint slot)
{
    return (material.at[0].flags >> slot & 1) != 0;
}

// `weight` is 1 for a place and 0 for a change of place.
vec2 transform_uv(gpu_texture_use use, vec2 uv, float weight)
{
    return vec2(dot(use.u_from_uv1, vec3(uv, weight)), dot(use.v_from_uv1, vec3(uv, weight)));
}

varying_uv transform_uv(gpu_texture_use use, varying_uv uv)
{
    return varying_uv(transform_uv(use, uv.value, 1), transform_uv(use, uv.across, 0), transform_uv(use, uv.down, 0));
}

varying_uv mapped_uv(gpu_texture_use use, surface_input point)
{
    return transform_uv(use, (use.sampler_and_set & 1) == 0 ? point.uvs[0] : point.uvs[1]);
}

#define SAMPLER_OF(entry, use) \
    nonuniformEXT(             \
        sampler2D(plain_textures[nonuniformEXT(entry.slot)], samplers[nonuniformEXT(use.sampler_and_set >> 1)]))

// The CPU driver ignores a sampler's anisotropy when it is given gradients. So taps are spread along the footprint's
// longer side, each from the mip that suits its share: McCormack et al. 1999, "Feline".
vec4 texel_by_taps(gpu_texture_entry entry, gpu_texture_use use, varying_uv uv)
{
    const float most_taps = 4;
    float texels_per_unit = sqrt(entry.texel_count);
    vec2 sides = vec2(length(uv.across), length(uv.down)) * texels_per_unit;
    vec2 along = sides.x > sides.y ? uv.across : uv.down;
    float longer = max(max(sides.x, sides.y), 1e-9);
    float shorter = abs(determinant(mat2(uv.across, uv.down))) * entry.texel_count / longer;
    float taps = clamp(round(longer / max(shorter, 1)), 1, most_taps);
    float mip = log2(max(longer / taps, shorter));

    vec4 sum = vec4(0);
    for (float tap = 0.5; tap < taps; tap++)
        sum += textureLod(SAMPLER_OF(entry, use), uv.value + along * (tap / taps - 0.5), mip);
    return sum / taps;
}

vec4 texel_at(gpu_scene scene, gpu_texture_use use, varying_uv uv)
{
    gpu_texture_entry entry = scene.texture_table.at[use.entry];
    if (is_cpu_device)
        return texel_by_taps(entry, use, uv);
    return textureGrad(SAMPLER_OF(entry, use), uv.value, uv.across, uv.down);
}

// The mip whose texels have the footprint's area.
float mip_by_area(gpu_texture_entry entry, varying_uv uv)
{
    return 0.5 * log2(max(abs(determinant(mat2(uv.across, uv.down))) * entry.texel_count, 1));
}

// One tap, for a map whose detail hardly shows at a slant.
vec4 round_texel_at(gpu_scene scene, gpu_texture_use use, varying_uv uv)
{
    gpu_texture_entry entry = scene.texture_table.at[use.entry];
    return textureLod(SAMPLER_OF(entry, use), uv.value, mip_by_area(entry, uv));
}

// White where the material has no such texture.
vec4 material_texel(gpu_scene scene, gpu_material_pointer material, uint slot, surface_input point, bool is_textured)
{
    if (!is_textured || !material_has(material, slot))
        return vec4(1);

    gpu_texture_use use = material.at[0].maps[slot];
    return texel_at(scene, use, mapped_uv(use, point));
}

// On the mesh. `uv_from_step` is as in relief_point.
relief_point relief_of(gpu_texture_entry heights, gpu_texture_use use, varying_uv uv, vec3 up, mat3x2 uv_from_step)
{
    float mip = mip_by_area(heights, uv);
    return relief_point(heights.slot, use.sampler_and_set >> 1, mip, exp2(mip) * inversesqrt(heights.texel_count), up,
                        uv_from_step, uv.value, 0);
}

vec3 bumped_normal(surface_input point, vec4 texel, float scale)
{
    vec3 bump = texel.xyz * 2 - 1;
    if (bump.z == -1) // A compressed map has no third channel.
        bump.z = sqrt(max(1 - dot(bump.xy, bump.xy), 0));
    bump.xy *= scale;
    return normalize_or(mat3(point.tangent, point.bitangent, point.normal) * bump, point.normal);
}

// What a normal map adds to `normal_spread`. It would hardly show on a rough surface, which is spared the fetches.
float bump_spread(gpu_scene scene, gpu_material_pointer material, surface_input point, vec4 texel, float roughness)
{
    float weight = saturate((0.5 - roughness) * 8);
    float spread = 0;
    for (uint axis = 0; axis < 2 && weight > 0; axis++) {
        surface_input beside = point;
        beside.uvs[0].value += axis == 0 ? point.uvs[0].across : point.uvs[0].down;
        beside.uvs[1].value += axis == 0 ? point.uvs[1].across : point.uvs[1].down;
        vec2 change = 2 * (material_texel(scene, material, SLOT_NORMAL, beside, true).xy - texel.xy);
        spread += dot(change, change);
    }
    return spread * weight * square(material.at[0].normal_scale);
}

// Widens a highlight by the normals that a pixel holds, so that it neither sparkles nor vanishes. The constants are
// those of Kaplanyan et al. 2016, "Filtering Distributions of Normals for Shading Antialiasing".
float filtered_roughness(float roughness, float normal_spread, out bool is_mirror)
{
    const float roughest_mirror = 0.04;
    const float pixel_variance = 0.25;
    const float most_added = 0.18;
    float own = square(square(roughness));
    float added = min(2 * pixel_variance * normal_spread, most_added);
    is_mirror = roughness < roughest_mirror && added > own;
    return sqrt(sqrt(saturate(own + added)));
}

// A material at a point, with its textures applied. A user's surface function changes these.
struct material_values {
    vec4 base_color;
    vec3 normal, emission;
    float roughness, metallic, occlusion;
    vec4 finish, bump; // Texels.
};

// In these two, `is_textured` is a constant of the program.
#define TEXEL(slot) material_texel(scene, material, slot, point, is_textured)
material_values material_sample(gpu_scene scene, gpu_material_pointer material, surface_input point, bool is_textured)
{
    material_values values;
    values.emission = material.at[0].emission * TEXEL(SLOT_EMISSION).rgb;
    values.occlusion = mix(1, TEXEL(SLOT_OCCLUSION).r, material.at[0].occlusion_strength);
    values.base_color = min(material.at[0].base_color * point.color * TEXEL(SLOT_BASE_COLOR), 1);

    values.finish = TEXEL(SLOT_METALLIC_ROUGHNESS);
    bool is_glossiness = (material.at[0].flags & MATERIAL_SPECULAR_GLOSSINESS) != 0;
    values.metallic = material.at[0].metallic * values.finish.b;
    values.roughness = is_glossiness ? 1 - (1 - material.at[0].roughness) * values.finish.a
                                     : material.at[0].roughness * values.finish.g;

    values.normal = point.normal;
    values.bump = vec4(0);
    if (is_textured && material_has(material, SLOT_NORMAL)) {
        values.bump = TEXEL(SLOT_NORMAL);
        values.normal = bumped_normal(point, values.bump, material.at[0].normal_scale);
    }
    return values;
}

surface material_surface(gpu_scene scene, gpu_material_pointer material, surface_input point, material_values values,
                         bool is_textured)
{
    surface result;
    uint flags = material.at[0].flags;
    result.model = flags >> MATERIAL_MODEL_SHIFT;
    result.is_rich = false;
    result.emission = values.emission;
    result.occlusion = values.occlusion;
    result.normal = values.normal;
    result.face_normal = point.face_normal;

    vec3 base_color = values.base_color.rgb;
    float scattered = 1;
    if ((flags & MATERIAL_SPECULAR_GLOSSINESS) != 0) {
        result.reflectance = material.at[0].specular_color * values.finish.rgb;
        result.grazing_reflectance = saturate(50 * largest(result.reflectance)); // Under 2% means no specular layer.
    } else {
        float metallic = values.metallic;
        float specular = material.at[0].specular * TEXEL(SLOT_SPECULAR).a;
        vec3 tint = material.at[0].specular_color * TEXEL(SLOT_SPECULAR_COLOR).rgb;
        vec3 dielectric = min(material.at[0].dielectric_reflectance * tint, 1) * specular;
        result.reflectance = mix(dielectric, base_color, metallic);
        result.grazing_reflectance = mix(specular, 1, metallic);

        // The BRDF takes the specular layer's whole share from the base, so what the metal has taken is given back.
        scattered = (1 - metallic) * (1 - largest(dielectric)) / max(1 - largest(result.reflectance), 1e-4);
    }

    result.albedo = result.model == MODEL_UNLIT ? base_color : base_color * scattered;
    result.transmitted = vec3(0);
    if (result.model == MODEL_THIN) {
        float share = material.at[0].lobes.translucency * TEXEL(SLOT_TRANSLUCENCY).a;
        vec3 color = material.at[0].lobes.translucent_color * TEXEL(SLOT_TRANSLUCENT_COLOR).rgb;
        result.transmitted = ((flags & MATERIAL_TRANSMITS_BASE_COLOR) != 0 ? base_color : color) * scattered * share;
        result.albedo *= 1 - share;
    }

    float spread = point.normal_spread;
    if (is_textured && material_has(material, SLOT_NORMAL))
        spread += bump_spread(scene, material, point, values.bump, values.roughness);
    if (material.at[0].transmission > 0) // Roughness would also blur what is seen through glass.
        spread = 0;
    result.roughness = filtered_roughness(values.roughness, spread, result.is_mirror);
    return result;
}
#undef TEXEL

#endif
