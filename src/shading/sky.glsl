// Looking the sky up: directly, and as it lights rough and matt surfaces.
#ifndef SHADING_SKY_GLSL
#define SHADING_SKY_GLSL

#include "shading/atmosphere_shared.h"
#include "shading/common.glsl"
#include "shading/lighting_shared.h"

vec2 bearing_of(vec3 direction)
{
    return normalize_or(direction * vec3(1, 0, 1), vec3(1, 0, 0)).xz;
}

// Across a sky table: the turn from the sun's bearing, nearly evenly. Down: the root of the elevation's sine, which
// spends texels at the horizon (Hillaire 2020).
vec2 sky_table_place(vec3 direction, vec3 toward_sun)
{
    vec2 sun = bearing_of(toward_sun);
    vec2 own = bearing_of(direction);
    float turn = (distance(own, sun) - distance(own, -sun)) / 8 + 0.25;
    return vec2(0.5 + (own.y * sun.x > own.x * sun.y ? turn : -turn),
                0.5 - 0.5 * sign(direction.y) * sqrt(abs(direction.y)));
}

vec3 sky_table_direction(vec2 place, vec3 toward_sun)
{
    float turn = sign(place.x - 0.5) * (2 * asin((4 * abs(place.x - 0.5) - 1) / sqrt(2.0)) + PI / 2);
    float height = (1 - 2 * place.y) * abs(1 - 2 * place.y);
    vec2 sun = bearing_of(toward_sun);
    vec2 level = (sun * cos(turn) + vec2(-sun.y, sun.x) * sin(turn)) * sqrt(saturate(1 - square(height)));
    return vec3(level.x, height, level.y);
}

vec3 sky_table_texel(gpu_texture table, vec2 place, uint layer)
{
    return textureLod(sampler2DArray(textures[table], samplers[SAMPLER_PANORAMA]), vec3(place, layer), 0).rgb;
}

// The upper half of the sky as a square: an octahedron's top, turned by an eighth.
vec2 sky_dome_place(vec3 direction)
{
    vec2 folded = octahedral_from_direction(direction.xzy);
    return 0.5 + 0.5 * vec2(folded.x + folded.y, folded.x - folded.y);
}

vec3 sky_dome_direction(vec2 place)
{
    return direction_from_octahedral(vec2(place.x + place.y - 1, place.x - place.y)).xzy;
}

// A texel of the backdrop, which has no sun in it, blurred over about `blur_radians`.
vec3 sky_backdrop_texel(gpu_sky sky, vec3 direction, float blur_radians)
{
    if (sky.kind == SKY_IS_PHYSICAL)
        return sky_table_texel(sky.backdrop, sky_table_place(direction, sky.toward_sun), 0);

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
