// Looking the sky up: directly, and as it lights rough and matt surfaces.
#ifndef SHADING_SKY_GLSL
#define SHADING_SKY_GLSL

#include "shading/common.glsl"
#include "shading/lighting_shared.h"

// The physical sky's table is symmetric about the sun. Across: the angle from the sun's bearing. Down: elevation.
// Both are square-rooted, which spends texels by the sun and at the horizon (Hillaire 2020).
vec2 sky_table_place(vec3 direction, vec3 toward_sun)
{
    vec3 sun_bearing = normalize_or(toward_sun * vec3(1, 0, 1), vec3(1, 0, 0));
    float bearing_cosine = dot(normalize_or(direction * vec3(1, 0, 1), sun_bearing), sun_bearing);
    return vec2(sqrt(saturate(0.5 - 0.5 * bearing_cosine)), 0.5 - 0.5 * sign(direction.y) * sqrt(abs(direction.y)));
}

// The inverse, with the sun toward +x.
vec3 sky_table_direction(vec2 place)
{
    float bearing_cosine = 1 - 2 * square(place.x);
    float height = (1 - 2 * place.y) * abs(1 - 2 * place.y);
    float level = sqrt(saturate(1 - square(height)));
    return vec3(level * bearing_cosine, height, level * sqrt(saturate(1 - square(bearing_cosine))));
}

// A texel of the backdrop, which has no sun in it, blurred over about `blur_radians`.
vec3 sky_backdrop_texel(gpu_sky sky, vec3 direction, float blur_radians)
{
    if (sky.kind == SKY_IS_PHYSICAL)
        return sample_clamped(sky.backdrop, sky_table_place(direction, sky.toward_sun), 0).rgb;

    vec2 level = mat2(sky.turn.x, sky.turn.y, -sky.turn.y, sky.turn.x) * direction.xz;
    vec2 place = vec2(0.5 + atan(level.x + 1e-20, -level.y) / (2 * PI), acos(clamp(direction.y, -1, 1)) / PI);
    float mip = log2(max(blur_radians * sky.backdrop_texels_per_radian, 1));
    return textureLod(sampler2D(plain_textures[sky.backdrop], samplers[SAMPLER_PANORAMA]), place, mip).rgb;
}

// What a camera sees, in a pixel that spans `pixel_radians`.
vec3 sky_seen(gpu_sky sky, vec3 direction, float pixel_radians)
{
    if (sky.kind == SKY_IS_COLOR)
        return sky.scale;

    // A sun smaller than a pixel is spread over one, so that it keeps its light.
    float chord = max(2 * sin(sky.sun_radius / 2), min(pixel_radians, 1));
    float disc = saturate((chord - distance(direction, sky.toward_sun)) / pixel_radians + 0.5);
    if (sky.kind == SKY_IS_PHYSICAL && direction.y < 0)
        disc = 0;

    float sine_squared = square(chord) * (1 - square(chord) / 4);
    return sky_backdrop_texel(sky, direction, pixel_radians) * sky.scale + sky.sun_lux * disc / (PI * sine_squared);
}

// The radiance of a white matt surface.
vec3 sky_ambient(gpu_sky sky, vec3 normal)
{
    return sky.kind == SKY_IS_COLOR ? sky.scale : sample_cube(sky.ambient, normal, 0).rgb * sky.scale;
}

// Mips are evenly spaced in perceptual roughness.
vec3 sky_reflection(gpu_sky sky, vec3 direction, float roughness)
{
    if (sky.kind == SKY_IS_COLOR)
        return sky.scale;
    return sample_cube(sky.reflections, direction, roughness * (SKY_REFLECTION_MIPS - 1)).rgb * sky.scale;
}

#endif
