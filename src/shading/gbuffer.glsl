// A surface's form in the G-buffer.
//
//     normals.x    shading normal 12 + 12, roughness 8
//     normals.y    mirror 1, face normal 15 + 16; or, if it glows, emission 9 + 9 + 8 with an exponent of 6
//     material.x   albedo 8 + 8 + 8, occlusion 7, ignores shadows 1
//     material.y   reflectance 8 + 8 + 8, grazing reflectance 4, shading model 2, role 2
//
// Colours are stored as their square roots, which spends the bits where the eye needs them and holds 4% exactly.
// A thin surface keeps what it transmits in place of its reflectance, which follows from its grazing one.
#ifndef SHADING_GBUFFER_GLSL
#define SHADING_GBUFFER_GLSL

#include "shading/surface.glsl"

const uint IGNORES_SHADOWS_BIT = 1u << 31;
const int EMISSION_EXPONENT_BIAS = 24;
const vec3 EMISSION_STEPS = vec3(511, 511, 255);

uint pack_emission(vec3 emission)
{
    int exponent = clamp(int(ceil(log2(largest(emission)))) + EMISSION_EXPONENT_BIAS, 0, 63);
    uvec3 steps = uvec3(min(ldexp(emission, ivec3(EMISSION_EXPONENT_BIAS - exponent)), 1) * EMISSION_STEPS + 0.5);
    return steps.r | steps.g << 9 | steps.b << 18 | exponent << 26;
}

// The same for light that may be none.
uint pack_light(vec3 light)
{
    return largest(light) > 0 ? pack_emission(max(light, 0)) : 0;
}

vec3 unpack_emission(uint word)
{
    vec3 steps = vec3(word & 511, word >> 9 & 511, word >> 18 & 255);
    return ldexp(steps / EMISSION_STEPS, ivec3(int(word >> 26) - EMISSION_EXPONENT_BIAS));
}

uint pack_normal_and_roughness(vec3 normal, float roughness)
{
    uvec2 steps = uvec2(octahedral_from_direction(normal) * 2047 + 2047.5);
    return steps.x | steps.y << 12 | uint(saturate(roughness) * 255 + 0.5) << 24;
}

vec3 unpack_normal(uint word)
{
    return direction_from_octahedral(vec2(word & 4095, word >> 12 & 4095) / 2047 - 1);
}

float unpack_roughness(uint word)
{
    return (word >> 24) / 255.0;
}

void gbuffer_pack(surface point, out uvec2 normals, out uvec2 material)
{
    bool glows = largest(point.emission) > 0;
    normals.x = pack_normal_and_roughness(point.normal, point.roughness);
    normals.y = glows ? pack_emission(point.emission)
                      : packSnorm2x16(octahedral_from_direction(point.face_normal)) & ~1u | uint(point.is_mirror);

    material.x = packUnorm4x8(vec4(sqrt(max(point.albedo, 0)), 0)) | uint(saturate(point.occlusion) * 127 + 0.5) << 24 |
                 (point.receives_shadow ? 0 : IGNORES_SHADOWS_BIT);
    material.y =
        packUnorm4x8(vec4(sqrt(max(point.model == MODEL_THIN ? point.transmitted : point.reflectance, 0)), 0)) |
        uint(saturate(point.grazing_reflectance) * 15 + 0.5) << 24 | point.model << 28 |
        (glows ? ROLE_GLOWS : point.role) << 30;
}

// A unit vector with no meaning on a surface that glows.
vec3 gbuffer_face_normal(uvec2 normals)
{
    return direction_from_octahedral(unpackSnorm2x16(normals.y & ~1u));
}

// `may_be_thin` is a constant of the program.
surface gbuffer_unpack(uvec2 normals, uvec2 material, bool may_be_thin)
{
    surface point;
    point.role = material.y >> 30;
    point.receives_shadow = (material.x & IGNORES_SHADOWS_BIT) == 0;
    bool glows = point.role == ROLE_GLOWS;
    point.normal = unpack_normal(normals.x);
    point.roughness = unpack_roughness(normals.x);
    point.is_mirror = !glows && (normals.y & 1) != 0;
    point.face_normal = glows ? point.normal : gbuffer_face_normal(normals);
    point.emission = glows ? unpack_emission(normals.y) : vec3(0);

    vec3 albedo = unpackUnorm4x8(material.x).rgb;
    vec3 reflectance = unpackUnorm4x8(material.y).rgb;
    point.albedo = albedo * albedo;
    point.occlusion = (material.x >> 24 & 127) / 127.0;
    point.reflectance = reflectance * reflectance;
    point.grazing_reflectance = (material.y >> 24 & 15) / 15.0;
    point.model = material.y >> 28 & 3;
    point.is_rich = false;
    point.transmitted = vec3(0);
    if (may_be_thin && point.model == MODEL_THIN) {
        point.transmitted = point.reflectance;
        point.reflectance = vec3(USUAL_REFLECTANCE * point.grazing_reflectance);
    }
    return point;
}

surface gbuffer_unpack(uvec2 normals, uvec2 material)
{
    return gbuffer_unpack(normals, material, true);
}

#endif
