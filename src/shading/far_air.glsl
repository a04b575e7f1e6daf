// What a camera sees where the world ends: the sky from its own height, through all the air.
#ifndef SHADING_FAR_AIR_GLSL
#define SHADING_FAR_AIR_GLSL

#include "shading/air.glsl"

// `is_backdrop` leaves out the sun, and all else that land must hide.
vec3 sky_through_air(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, bool is_backdrop)
{
    gpu_air_view_pointer own = air_of_view(light, view_index);
    air_ray way = air_ray_of_pixel(view, position_px, FAR_AWAY_M);
    gpu_sky sky = light.sky;
    sky.backdrop = own.at[0].sky_table;
    sky.sun_lux *= float(!is_backdrop);
    vec3 radiance = sky_seen(sky, way.direction, view.perspective > 0 ? 1 / view.focal_px : 1e-3);

    return air_over(fog_along(light, view_index, way, 0), radiance);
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

// air_to, for a solid surface.
air_path air_to_solid(gpu_lighting light, gpu_view view, uint view_index, vec2 position_px, float distance_m)
{
    bool is_sky = distance_m >= FAR_AWAY_M;
    air_path path = is_sky ? CLEAR_PATH : air_to(light, view, view_index, position_px, distance_m);
    float melted = is_sky ? 1 : melted_share(light, view_index, air_ray_of_pixel(view, position_px, distance_m));
    if (melted == 0)
        return path;
    return air_path(mix(path.scattered, sky_through_air(light, view, view_index, position_px, !is_sky), melted),
                    path.passed * (1 - melted));
}

#endif
