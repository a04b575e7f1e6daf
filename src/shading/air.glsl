// The look-up of haze, fog and clouds. Whatever is drawn at a distance calls air_to, and then air_over.
#ifndef SHADING_AIR_GLSL
#define SHADING_AIR_GLSL

#include "shading/sky.glsl"
#include "shading/view.glsl"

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

bool has_air(gpu_lighting light)
{
    return gpu_address(light.air) != 0;
}

gpu_air_view_pointer air_of_view(gpu_lighting light, uint view_index)
{
    return SKIP(gpu_air_view, light.air.at[0].views, view_index);
}

vec3 air_over(air_path path, vec3 radiance)
{
    return path.scattered + path.passed * radiance;
}

air_path air_join(air_path near, air_path far)
{
    return air_path(air_over(near, far.scattered), near.passed * far.passed);
}

// The mean of exp(-height) along a straight line between two heights.
float mean_thinning(float from, float to)
{
    const float densest = 30;
    float span = abs(to - from);
    return exp(min(-min(from, to), densest)) * (span > 0.01 ? (1 - exp(-span)) / span : 1 - span / 2);
}

// Optical depth.
float height_fog_depth(gpu_height_fog fog, float height_m, float rise, float length_m)
{
    float above = fog.falloff * (height_m - fog.base_m);
    return fog.density * length_m * mean_thinning(above, above + fog.falloff * rise * length_m);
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

// The radiance of opaque fog that nothing shades.
vec3 open_fog_color(gpu_lighting light, gpu_height_fog fog, vec3 direction)
{
    vec3 radiance = open_ambient(light.sky);
    for (uint i = 0; i < light.sun_count; i++)
        radiance += light.suns.at[i].lux * fog_phase(fog, dot(direction, light.suns.at[i].toward));
    return radiance * fog.albedo;
}

// The radiance of opaque haze. Past the table's last distance it is the sky's, so that the horizon has no seam.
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

// Aerial perspective. The world is flat, so what gets through has a closed form, and only the colour needs a table.
air_path haze_along(gpu_lighting light, uint view_index, air_ray way)
{
    if (light.air.at[0].has_haze == 0 || way.length_m <= CLEAR_AIR_M)
        return CLEAR_PATH;

    gpu_air_view_pointer own = air_of_view(light, view_index);
    vec2 heights_km = max(own.at[0].height_m + way.origin.y + vec2(0, way.direction.y * way.length_m), 0) / 1000;
    vec2 in_air = heights_km / RAYLEIGH_HEIGHT_KM;
    vec2 in_aerosols = heights_km / MIE_HEIGHT_KM;
    vec3 per_km = vec3(RAYLEIGH_SCATTERING) * mean_thinning(in_air.x, in_air.y) +
                  MIE_EXTINCTION * light.air.at[0].aerosols * mean_thinning(in_aerosols.x, in_aerosols.y);
    vec3 passed = exp(-per_km * ((way.length_m - CLEAR_AIR_M) / 1000));
    return air_path(haze_color(light.sky, own.at[0].sky_table, way.direction, way.length_m) * (1 - passed), passed);
}

// Where a ray from `height_m` has gathered an optical depth: the inverse of height_fog_depth.
float height_fog_reach_m(gpu_height_fog fog, float height_m, float rise, float depth)
{
    float thinning_per_m = fog.falloff * rise;
    float level_m = depth / fog.density * exp(clamp(fog.falloff * (height_m - fog.base_m), -30, 60));
    float spent = thinning_per_m * level_m;
    return abs(spent) < 0.01 ? level_m : -log(max(1 - spent, 1e-9)) / thinning_per_m;
}

// Height fog with no shadows, from `start_m` on. Its light is hazed as though it all came from its median distance.
air_path fog_along(gpu_lighting light, uint view_index, air_ray way, float start_m)
{
    gpu_height_fog fog = light.air.at[0].fog;
    if (fog.density == 0 || way.length_m <= start_m)
        return CLEAR_PATH;

    float height_m = air_of_view(light, view_index).at[0].height_m + way.origin.y + way.direction.y * start_m;
    float passed = exp(-height_fog_depth(fog, height_m, way.direction.y, way.length_m - start_m));
    way.length_m =
        min(start_m + height_fog_reach_m(fog, height_m, way.direction.y, -log(0.5 + 0.5 * passed)), way.length_m);
    vec3 color = air_over(haze_along(light, view_index, way), open_fog_color(light, fog, way.direction));
    return air_path(color * (1 - passed), vec3(passed));
}

air_path open_air_along(gpu_lighting light, uint view_index, air_ray way, float fog_start_m)
{
    return air_join(fog_along(light, view_index, way, fog_start_m), haze_along(light, view_index, way));
}

// For a ray that does not start at the eye, such as a reflection's: haze and height fog, with no shadows.
air_path air_along(gpu_lighting light, uint view_index, air_ray way)
{
    return has_air(light) ? open_air_along(light, view_index, way, 0) : CLEAR_PATH;
}

// The same for one that leaves for the sky, which holds its own haze.
air_path air_to_sky(gpu_lighting light, uint view_index, vec3 origin, vec3 direction)
{
    return has_air(light) ? fog_along(light, view_index, air_ray(origin, direction, FAR_AWAY_M), 0) : CLEAR_PATH;
}

air_ray air_ray_of_pixel(gpu_view view, vec2 position_px, float distance_m)
{
    ray sight = view_ray(view, position_px);
    float stretch = length(sight.direction);
    return air_ray(sight.origin, sight.direction / stretch, max(distance_m, 0) * stretch);
}

// From the eye to what a view shows at `position_px`, `distance_m` along its axis.
air_path air_to(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m)
{
    return air_along(light, view_index, air_ray_of_pixel(view, position_px, distance_m));
}

#endif
