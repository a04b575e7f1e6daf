// The BRDF: GGX with height-correlated Smith masking (Heitz 2014), over a Lambert base that gets the light which the
// specular layer leaves. Multiple scattering is put back as in Turquin 2019, "Practical multiple scattering
// compensation for microfacet models".
#ifndef SHADING_BRDF_GLSL
#define SHADING_BRDF_GLSL

#include "shading/gbuffer.glsl"
#include "shading/lighting_shared.h"

// No highlight is narrower than this, about the sun's width, so that a point's does not fall between a mirror's pixels.
const float LEAST_ALPHA = 0.0025;

// A surface as seen from one direction.
struct brdf {
    vec3 normal, mirrored;
    float facing;        // The cosine between the normal and the eye.
    float masked_facing; // The same, as ggx_masked has it.
    float alpha;         // With no lower limit; 0 on a mirror.
    float pixel_alpha;   // The same, but on a mirror that of its pixel's normals.
    float blur;          // The lobe's width, as a squared chord.
    float sharpening;    // On a mirror, what a source takes from alpha², for each squared sine of its size.
    vec3 diffuse;        // The share of light that each lobe gives back.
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

float ggx_masked(float cosine, float alpha)
{
    return sqrt(mix(square(cosine), 1, square(alpha)));
}

// The BRDF's denominator, over masking and shadowing.
float ggx_obscurity(float facing, float lit, float alpha)
{
    return max(2 * (lit * ggx_masked(facing, alpha) + facing * ggx_masked(lit, alpha)), 1e-9);
}

// KHR_materials_anisotropy's alphas: along the grain, and across it.
vec2 ggx_alphas(float alpha, float anisotropy)
{
    return vec2(mix(alpha, 1, square(anisotropy)), alpha);
}

// These two take a direction in the frame of the grain and the normal.
float ggx_masked(vec3 direction, vec2 alphas)
{
    return length(direction * vec3(alphas, 1));
}

float ggx_obscurity(vec3 eye, vec3 light, vec2 alphas)
{
    return max(2 * (light.z * ggx_masked(eye, alphas) + eye.z * ggx_masked(light, alphas)), 1e-9);
}

// The distribution's mean over a disc of microfacet normals. All three are squares: of the sine from the normal to the
// disc's centre, of the disc's radius, and of alpha. GGX has the form of the view factor to a parallel plane, so this
// is the known view factor from a point to a disc off its axis. Its two forms each keep their precision on one side of
// the rim.
float ggx_disc_mean(float offset, float radius, float alpha)
{
    float outside = alpha + offset - radius;
    float root = sqrt(square(outside) + 4 * radius * alpha);
    float sum = root + abs(outside);
    return (outside > 0 ? 4 * alpha : sum) / (2 * PI * root * (outside > 0 ? sum : radius));
}

// Fresnel's equations, for unpolarised light. `ratio` is of the near side's index to the far side's.
float dielectric_reflectance(float cosine, float ratio)
{
    float far_squared = 1 - square(ratio) * (1 - square(cosine));
    if (far_squared <= 0)
        return 1;

    float far = sqrt(far_squared);
    return (square((ratio * cosine - far) / (ratio * cosine + far)) +
            square((cosine - ratio * far) / (cosine + ratio * far))) /
           2;
}

// A microfacet normal about +z, with density distribution * cosine.
vec3 ggx_sample(vec2 random, float alpha)
{
    float tangent_squared = square(alpha) * random.x / (1 - random.x);
    float angle = 2 * PI * random.y;
    return normalize(vec3(sqrt(tangent_squared) * vec2(cos(angle), sin(angle)), 1));
}

// A microfacet normal about +z, as the eye sees them: Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical
// Caps" (2023).
vec3 visible_facet(vec3 toward_eye, vec2 alphas, vec2 random)
{
    vec3 stretched = normalize(toward_eye * vec3(alphas, 1));
    float height = (1 - random.x) * (1 + stretched.z) - stretched.z;
    float radius = sqrt(saturate(1 - square(height)));
    vec3 halfway = vec3(radius * cos(2 * PI * random.y), radius * sin(2 * PI * random.y), height) + stretched;
    return normalize_or(halfway * vec3(alphas, 1), vec3(0, 0, 1));
}

vec3 visible_facet(vec3 normal, vec3 toward_eye, float alpha, vec2 random)
{
    mat3 frame = frame_around(normal);
    return frame * visible_facet(toward_eye * frame, vec2(alpha), random);
}

// As reflectance_table.comp has them.
vec3 reflectance_shares(gpu_texture table, float facing, float roughness, uint layer)
{
    vec2 texel = vec2(sqrt(facing), roughness) * (REFLECTANCE_TABLE_SIZE - 1) + 0.5;
    return sample_clamped(table, texel / REFLECTANCE_TABLE_SIZE, layer).xyz;
}

// `shares` are the table's first two.
void brdf_share_out(inout brdf lobes, surface point, vec2 shares)
{
    vec3 compensation = 1 + point.reflectance * (1 / (shares.x + shares.y) - 1);
    lobes.reflectance = point.reflectance * compensation;
    lobes.grazing_reflectance = point.grazing_reflectance * compensation;
    lobes.specular = lobes.reflectance * shares.x + lobes.grazing_reflectance * shares.y;
    lobes.diffuse = point.albedo * saturate(1 - largest(lobes.specular));
}

brdf brdf_prepare(surface point, vec3 toward_eye, gpu_texture reflectance_table)
{
    // Normal maps and smooth normals can face away from the eye; such a normal is turned just far enough.
    const float least_facing = 0.01;
    brdf lobes;
    lobes.normal = normalize(point.normal + toward_eye * max(least_facing - dot(point.normal, toward_eye), 0));
    lobes.mirrored = reflect(-toward_eye, lobes.normal);
    lobes.facing = clamp(dot(lobes.normal, toward_eye), 1e-4, 1);
    lobes.pixel_alpha = square(point.roughness);
    lobes.alpha = point.is_mirror ? 0 : lobes.pixel_alpha;
    lobes.masked_facing = ggx_masked(lobes.facing, lobes.alpha);
    lobes.blur = 4 * lobes.masked_facing * square(ggx_alpha(point.roughness));
    lobes.sharpening = point.is_mirror ? 1 / (4 * lobes.masked_facing) : 0;

    brdf_share_out(lobes, point,
                   reflectance_shares(reflectance_table, lobes.facing, point.is_mirror ? 0 : point.roughness, 0).xy);
    return lobes;
}

// The specular lobe's distribution, averaged over a round source. The normals that mirror the source fill an ellipse.
// Each direction from its centre is given the disc that has the same rim there, weighted so that the whole keeps its
// energy. So a mirror shows the source's true outline and radiance.
//
// `offset` is the squared sine from the normal to the halfway vector, flattened as GGX does, and `apart` the squared
// chord from the mirror direction to the source's centre.
float source_distribution(brdf lobes, float alpha_squared, float sine_squared, float offset, float apart)
{
    float area = (1 - square(lobes.alpha)) / (4 * lobes.masked_facing) * sine_squared; // The ellipse's, over pi.
    alpha_squared = max(max(alpha_squared, 1e-10), square(LEAST_ALPHA) - area);
    float chord_squared = sine_squared * (1 + 0.25 * sine_squared * (1 + sine_squared)); // Within 2% up to 45 degrees.
    float rim = offset * chord_squared / apart;
    return ggx_disc_mean(offset, rim, alpha_squared) * ((rim + alpha_squared) / (area + alpha_squared));
}

// Radiance toward the eye, for one lux from a round source. `sine` is of the angle from its centre to its rim.
vec3 brdf_respond(brdf lobes, vec3 toward_light, float sine)
{
    // All is taken from this difference, since a cosine has no precision left in a mirror's highlight.
    vec3 miss = toward_light - lobes.mirrored;
    float apart = dot(miss, miss) + 1e-20;
    float lit = dot(lobes.normal, toward_light);
    float halfway = max(apart + 4 * lobes.facing * lit, 1e-6); // The squared length of the two directions' sum.
    float shortening = inversesqrt(halfway);
    float offset =
        (1 - square(lobes.alpha)) * max(apart - square(lit - lobes.facing), 1e-4 * apart) * square(shortening);

    // A source that covers a mirror's pixel cannot fall between pixels, and needs no blur.
    float sharpened = square(lobes.pixel_alpha) - lobes.sharpening * square(sine);
    float alpha_squared = max(sharpened, square(LEAST_ALPHA));
    vec2 distribution = vec2(alpha_squared / PI, square(offset + alpha_squared)); // A fraction, to share a division.

    // A source that is small beside the lobe, or beside its distance from the lobe, is within 2% of a point.
    [[dont_flatten]] if (square(sine) > 0.01 * (apart + lobes.blur) || lit < sine)
    {
        distribution = vec2(source_distribution(lobes, sharpened, square(sine), offset, apart), 1);
        if (lit < sine) // A source that is partly below the horizon fades along a parabola.
            lit = square(max(lit + sine, 0)) / max(4 * sine, 1e-9);
    }

    float microfacets = distribution.x * lit / (distribution.y * ggx_obscurity(lobes.facing, lit, lobes.alpha));
    float grazing = microfacets * schlick_weight(halfway * shortening / 2);
    return lobes.diffuse / PI * lit + lobes.reflectance * (microfacets - grazing) + lobes.grazing_reflectance * grazing;
}

#endif
