// What a camera sees where the world ends: the sky from its own height, through all the air.
#ifndef SHADING_FAR_AIR_GLSL
#define SHADING_FAR_AIR_GLSL

#include "shading/air.glsl"
#include "shading/night_sky.glsl"
#include "shading/sky_layers.glsl"

// Before fog and clouds. `lights` is the share of the sun, the moon and the stars that shows.
vec3 clear_sky_seen(gpu_lighting light, uint view_index, vec3 direction, float pixel_radians, float lights)
{
    gpu_air_view_pointer own = air_of_view(light, view_index);
    gpu_sky sky = light.sky;
    sky.backdrop = own.at[0].sky_table;
    sky.sun_lux *= lights;
    vec3 radiance = sky_seen(sky, direction, pixel_radians);
    if (ONLY_HAZE)
        return radiance;

    gpu_night_sky night = light.air.at[0].night;
    if (direction.y > 0 && lights > 0 && night.stars + night.moon_radius > 0) {
        const float least_rise = 0.04; // Stands for the Earth's curve.
        vec3 passed = haze_passed(light.air.at[0].aerosols, own.at[0].eye.y, 1, 1e5);
        radiance += night_sky_seen(night, direction, pixel_radians) *
                    pow(passed, vec3(1 / (direction.y + least_rise))) * lights;
    }

    gpu_sky_layers layers = light.air.at[0].layers;
    radiance = with_sky_layers(layers, radiance, layers.white * sky.scale, direction, pixel_radians);

    return under_gloom(sky, own, direction, radiance);
}

// How far a point has melted into the sky, because the land ends soon after it. An edge that is near does not melt,
// nor does a peak that stands above the horizon, and so hides the edge.
float melted_share(gpu_lighting light, uint view_index, air_ray way)
{
    const vec2 melting_m = vec2(1500, 8000);
    float fade = light.air.at[0].edge_fade;
    if (fade == 0 || way.length_m < melting_m.x)
        return 0;

    vec4 edges = air_of_view(light, view_index).at[0].land_edges - way.origin.xzxz;
    vec2 across = way.direction.xz * way.length_m;
    vec2 half_size = (edges.zw - edges.xy) / 2;
    vec2 inside = half_size - abs(across - edges.xy - half_size);
    vec2 kept = smoothstep(vec2(0), fade * min(half_size, way.length_m), inside);
    bool is_beyond = any(lessThan(inside, -0.01 * half_size));
    return is_beyond ? 0
                     : (1 - kept.x * kept.y) * smoothstep(melting_m.x, melting_m.y, way.length_m) *
                           (1 - smoothstep(0, 0.02, way.direction.y));
}

// A painted sky is unlit: for a display, it has the radiance that the exposure turns to its colours.
bool shows_paint(gpu_lighting light)
{
    return !ONLY_HAZE && light.is_for_display != 0 && light.air.at[0].is_painted != 0;
}

// air_to for a solid surface. At FAR_AWAY_M, all that is scattered is the sky. `paint` is the share that shows a
// painted one.
air_path air_to_solid(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m,
                      out float paint)
{
    paint = 0;
    air_ray way = air_ray_of_pixel(view, position_px, distance_m);
    bool is_sky = distance_m >= FAR_AWAY_M;
    float melted = is_sky ? 1 : melted_share(light, view_index, way);

    air_path sum = air_path(vec3(0), vec3(0));
    for (uint end = melted < 1 ? 0 : 1; end < (melted > 0 ? 2 : 1); end++) {
        float clouded;
        air_path path = air_to(light, view, view_index, position_px, end == 0 ? distance_m : 2 * FAR_AWAY_M, clouded);
        if (end == 0) {
            sum = air_path(path.scattered * (1 - melted), path.passed * (1 - melted));
            continue;
        }

        // The sun is so bright that it would shine through the rounding of a cloud's opacity.
        float lights = is_sky ? square(square(1 - clouded)) : 0;
        float pixel_radians = view.perspective > 0 ? 1 / view.focal_px : 1e-3;
        vec3 sky = clear_sky_seen(light, view_index, way.direction, pixel_radians, lights);
        if (shows_paint(light)) {
            sky /= max(light.sky.scale.g * light.air.at[0].layers.white.g, 1e-30) * view.exposure.at[0].next;
            paint = melted * path.passed.g;
        }
        sum.scattered += air_over(path, sky) * melted;
    }
    return sum;
}

#endif
