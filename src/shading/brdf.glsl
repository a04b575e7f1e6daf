// The BRDF: GGX with height-correlated Smith masking (Heitz 2014), over a Lambert base that gets the light which the
// specular layer leaves. Multiple scattering is put back as in Turquin 2019, "Practical multiple scattering
// compensation for microfacet models".
#ifndef SHADING_BRDF_GLSL
#define SHADING_BRDF_GLSL

#include "shading/gbuffer.glsl"
#include "shading/lighting_shared.h"

// A mirror's highlight is then about as wide as the sun, rather than a point that pixels miss.
const float LEAST_ALPHA = 0.0025;

// A surface as seen from one direction.
struct brdf {
    vec3 normal, toward_eye;
    float facing; // The cosine between those two.
    float alpha;
    vec3 diffuse; // The share of light that each lobe gives back.
    vec3 specular;
    vec3 reflectance, grazing_reflectance; // With multiple scattering.
};

float ggx_alpha(float roughness)
{
    return max(square(roughness), LEAST_ALPHA);
}

// The sine is taken from a cross product because 1 - cosine² has no precision left in a mirror's highlight.
float ggx_distribution(vec3 normal, vec3 halfway, float alpha)
{
    vec3 tilt = cross(normal, halfway);
    return square(alpha / (dot(tilt, tilt) + square(alpha * dot(normal, halfway)))) / PI;
}

// Masking and shadowing, over the BRDF's denominator.
float ggx_visibility(float facing, float lit, float alpha)
{
    float eye_term = lit * sqrt(mix(square(facing), 1, square(alpha)));
    float light_term = facing * sqrt(mix(square(lit), 1, square(alpha)));
    return 0.5 / max(eye_term + light_term, 1e-9);
}

float schlick_weight(float cosine)
{
    float away = saturate(1 - cosine);
    return square(square(away)) * away;
}

// A microfacet normal about +z, with density distribution * cosine.
vec3 ggx_sample(vec2 random, float alpha)
{
    float tangent_squared = square(alpha) * random.x / (1 - random.x);
    float angle = 2 * PI * random.y;
    return normalize(vec3(sqrt(tangent_squared) * vec2(cos(angle), sin(angle)), 1));
}

brdf brdf_prepare(surface point, vec3 toward_eye, gpu_texture reflectance_table)
{
    // Normal maps and smooth normals can face away from the eye; such a normal is turned just far enough.
    const float least_facing = 0.01;
    brdf lobes;
    lobes.normal = normalize(point.normal + toward_eye * max(least_facing - dot(point.normal, toward_eye), 0));
    lobes.toward_eye = toward_eye;
    lobes.facing = clamp(dot(lobes.normal, toward_eye), 1e-4, 1);
    lobes.alpha = ggx_alpha(point.roughness);

    vec2 texel = vec2(sqrt(lobes.facing), point.roughness) * (REFLECTANCE_TABLE_SIZE - 1) + 0.5;
    vec2 shares = sample_clamped(reflectance_table, texel / REFLECTANCE_TABLE_SIZE, 0).xy;
    vec3 compensation = 1 + point.reflectance * (1 / (shares.x + shares.y) - 1);
    lobes.reflectance = point.reflectance * compensation;
    lobes.grazing_reflectance = point.grazing_reflectance * compensation;
    lobes.specular = lobes.reflectance * shares.x + lobes.grazing_reflectance * shares.y;
    lobes.diffuse = point.albedo * saturate(1 - largest(lobes.specular));
    return lobes;
}

// Radiance toward the eye for one lux from a direction.
vec3 brdf_respond(brdf lobes, vec3 toward_light)
{
    float lit = saturate(dot(lobes.normal, toward_light));
    vec3 halfway = normalize_or(toward_light + lobes.toward_eye, lobes.normal);
    vec3 fresnel = mix(lobes.reflectance, lobes.grazing_reflectance, schlick_weight(dot(halfway, toward_light)));
    float microfacets =
        ggx_distribution(lobes.normal, halfway, lobes.alpha) * ggx_visibility(lobes.facing, lit, lobes.alpha);
    return (lobes.diffuse / PI + fresnel * microfacets) * lit;
}

#endif
