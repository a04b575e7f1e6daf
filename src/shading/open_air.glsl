// Haze and height fog with no shadows, which have closed forms along any ray.
#ifndef SHADING_OPEN_AIR_GLSL
#define SHADING_OPEN_AIR_GLSL

#include "shading/cloud_shadow.glsl"
#include "shading/sky.glsl"

const float FAR_AWAY_M = 1e7;

// What a stretch of air does to the light behind it.
struct air_path {
    vec3 scattered; // Added, in cd/m².
    vec3 passed;    // The share that gets through.
};

const air_path CLEAR_PATH = air_path(vec3(0), vec3(1));

// In eye space.
struct air_ray {
    vec3 origin;
    vec3 direction; // Of length 1.
    float length_m;
};

// The start of a ray, whose fog has been lit with more care.
struct near_fog {
    vec3 color; // Were it opaque.
    float depth, length_m;
};

const near_fog NO_NEAR_FOG = near_fog(vec3(0), 0, 0);

vec3 air_over(air_path path, vec3 radiance)
{
    return path.scattered + path.passed * radiance;
}

air_path air_join(air_path near, air_path far)
{
    return air_path(air_over(near, far.scattered), near.passed * far.passed);
}

// Keeps its digits for the thinnest fog.
float opacity_of(float depth)
{
    return depth > 0.01 ? 1 - exp(-depth) : depth * (1 - depth / 2);
}

// The mean of exp(-height) along a straight line between two heights.
float mean_thinning(float from, float to)
{
    const float densest = 30;
    float span = max(abs(to - from), 1e-9);
    return exp(min(-min(from, to), densest)) * (opacity_of(span) / span);
}

// Optical depth.
float height_fog_depth(gpu_height_fog fog, float height_m, float rise, float length_m)
{
    float above = fog.falloff * (height_m - fog.base_m);
    return fog.density * length_m * mean_thinning(above, above + fog.falloff * rise * length_m);
}

// Its inverse: how far a ray goes to gather a depth.
float height_fog_reach_m(gpu_height_fog fog, float height_m, float rise, float depth)
{
    float thinning_per_m = fog.falloff * rise;
    float level_m = depth / fog.density * exp(clamp(fog.falloff * (height_m - fog.base_m), -30, 60));
    float spent = thinning_per_m * level_m;
    return abs(spent) < 0.01 ? level_m : -log(max(1 - spent, 1e-9)) / thinning_per_m;
}

// Henyey and Greenstein 1941.
float scatter_phase(float cosine, float anisotropy)
{
    float spread = 1 + square(anisotropy) - 2 * anisotropy * cosine;
    return (1 - square(anisotropy)) / (4 * PI * spread * sqrt(spread));
}

// Half of the light stands for that which was scattered many times, and has no direction left.
float fog_phase(gpu_height_fog fog, float cosine)
{
    return mix(0.25 / PI, scatter_phase(cosine, fog.anisotropy), 0.5);
}

// The mean radiance from all round, in the open.
vec3 open_ambient(gpu_sky sky)
{
    return (sky_ambient(sky, vec3(0, 1, 0)) + sky_ambient(sky, vec3(0, -1, 0))) / 2;
}

// The radiance of opaque fog that only the clouds shade.
vec3 open_fog_color(gpu_lighting light, gpu_height_fog fog, vec3 direction, float gloom)
{
    vec3 radiance = open_ambient(light.sky);
    for (uint i = 0; i < light.sun_count; i++)
        radiance += light.suns.at[i].lux * ((1 - gloom) * fog_phase(fog, dot(direction, light.suns.at[i].toward)));
    return radiance * fog.albedo;
}

// The radiance of opaque haze under an overcast.
vec3 gloom_color(gpu_sky sky)
{
    return 0.7 * sky_ambient(sky, vec3(0, 1, 0));
}

// Under an overcast, the horizon and the plain below it are out of the sun.
vec3 under_gloom(gpu_sky sky, gpu_air_view_pointer own, vec3 direction, vec3 radiance)
{
    float gloom = own.at[0].gloom * (1 - smoothstep(0, 0.15, direction.y));
    return gloom > 0 ? mix(radiance, gloom_color(sky) * mix(0.3, 1, exp(3 * min(direction.y, 0))), gloom) : radiance;
}

// Opaque haze under a clear sky. Past the table's last distance it is the sky's, so that the horizon has no seam.
vec3 haze_color(gpu_sky sky, gpu_texture table, vec3 direction, float length_m)
{
    if (sky.kind != SKY_IS_PHYSICAL)
        return sky_reflection(sky, vec3(direction.x, max(direction.y, 0.05), direction.z), 0.4);

    vec2 place = sky_table_place(direction, sky.toward_sun);
    float layer = clamp(1 + log2(length_m / (1000 * FIRST_HAZE_KM)) / log2(HAZE_GROWTH), 1, SKY_TABLE_LAYERS - 1e-3);
    uint near = uint(layer);
    return mix(sky_table_texel(table, place, near), sky_table_texel(table, place, (near + 1) % SKY_TABLE_LAYERS),
               layer - near) *
           sky.scale;
}

vec3 haze_passed(float aerosols, float height_m, float rise, float length_m)
{
    vec2 heights_km = max(height_m + vec2(0, rise * length_m), 0) / 1000;
    vec2 in_air = heights_km / RAYLEIGH_HEIGHT_KM;
    vec2 in_aerosols = heights_km / MIE_HEIGHT_KM;
    vec3 per_km = vec3(RAYLEIGH_SCATTERING) * mean_thinning(in_air.x, in_air.y) +
                  MIE_EXTINCTION * aerosols * mean_thinning(in_aerosols.x, in_aerosols.y);
    return exp(-per_km * (max(length_m - CLEAR_AIR_M, 0) / 1000));
}

// Aerial perspective. The world is flat, so what gets through has a closed form, and only the colour needs a table.
air_path haze_along(gpu_lighting light, gpu_air_view_pointer own, air_ray way)
{
    if (light.air.at[0].has_haze == 0 || way.length_m <= CLEAR_AIR_M)
        return CLEAR_PATH;

    vec3 passed = haze_passed(light.air.at[0].aerosols, own.at[0].eye.y + way.origin.y, way.direction.y, way.length_m);
    vec3 color = haze_color(light.sky, own.at[0].sky_table, way.direction, way.length_m);
    if (!ONLY_HAZE && own.at[0].gloom > 0)
        color = mix(color, gloom_color(light.sky), own.at[0].gloom);
    return air_path(color * (1 - passed), passed);
}

// All the fog on a ray. Its light is hazed as though it came from the height fog's median distance.
air_path fog_along(gpu_lighting light, gpu_air_view_pointer own, air_ray way, near_fog near)
{
    gpu_height_fog fog = light.air.at[0].fog;
    float opacity = opacity_of(near.depth);
    if (ONLY_HAZE || fog.density == 0)
        return air_path(near.color * opacity, vec3(exp(-near.depth)));

    vec3 scattered = near.color * opacity;
    float depth = near.depth;
    float height_m = own.at[0].eye.y + way.origin.y;
    if (way.length_m > near.length_m) {
        float far_depth = height_fog_depth(fog, height_m + way.direction.y * near.length_m, way.direction.y,
                                           way.length_m - near.length_m);
        scattered +=
            open_fog_color(light, fog, way.direction, own.at[0].gloom) * ((1 - opacity) * opacity_of(far_depth));
        depth += far_depth;
    }

    float passed = exp(-depth);
    way.length_m = min(height_fog_reach_m(fog, height_m, way.direction.y, -log(0.5 + 0.5 * passed)), way.length_m);
    air_path haze = haze_along(light, own, way);
    return air_path(haze.scattered * (1 - passed) + haze.passed * scattered, vec3(passed));
}

// For a ray that does not start at the eye, such as a reflection's. One of FAR_AWAY_M ends on the sky, which holds its
// own haze.
air_path air_along(gpu_lighting light, uint view_index, air_ray way, near_fog near)
{
    if (!has_air(light))
        return CLEAR_PATH;

    gpu_air_view_pointer own = air_of_view(light, view_index);
    air_path fog = fog_along(light, own, way, near);
    return way.length_m < FAR_AWAY_M ? air_join(fog, haze_along(light, own, way)) : fog;
}

air_path air_along(gpu_lighting light, uint view_index, air_ray way)
{
    return air_along(light, view_index, way, NO_NEAR_FOG);
}

air_path air_to_sky(gpu_lighting light, uint view_index, vec3 origin, vec3 direction)
{
    return air_along(light, view_index, air_ray(origin, direction, FAR_AWAY_M));
}

#endif
