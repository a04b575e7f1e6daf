// The share of a sun or a lamp that reaches a point in mid-air, which has no surface to bias a shadow by.
#ifndef SHADING_MID_AIR_GLSL
#define SHADING_MID_AIR_GLSL

#include "shading/shadow.glsl"

float share_unhidden(gpu_shadow_map map, vec2 texel, float depth)
{
    vec2 corner = round(texel);
    vec2 within = texel - corner + 0.5;
    bvec4 hides = read_quad(map, map.depth, receiver(texel, depth, vec2(0), 0, 0), corner, 1).hides;
    return 1 - dot(vec4(hides), across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y)));
}

float sun_in_air(gpu_lighting light, uint view_index, gpu_sun sun, vec3 position)
{
    if (sun.first_cascade >= light.shadows.cascades_per_view)
        return 1;

    gpu_cascade_pointer cascades = SKIP(gpu_cascade, light.shadows.views.at[view_index].cascades, sun.first_cascade);
    uint index = 0;
    while (index < CASCADE_COUNT && cascade_hold(SKIP(gpu_cascade, cascades, index), position) == 0)
        index++;
    if (index == CASCADE_COUNT)
        return 1;

    gpu_cascade_pointer cascade = SKIP(gpu_cascade, cascades, index);
    vec3 place = cascade_place(cascade, position);
    return share_unhidden(cascade.at[0].map, place.xy, place.z);
}

// By its range and its cone. At most 0 where it gives nothing.
float lamp_fade(gpu_seen_lamp_pointer lamp, vec3 position)
{
    vec3 toward = lamp.at[0].position - position;
    float distance_squared = dot(toward, toward) + 1e-12;
    float fade = 1 - square(distance_squared * lamp.at[0].inverse_range_squared);
    if (lamp.at[0].inverse_range_squared < 0)
        fade *= square(saturate(dot(lamp.at[0].cone, vec4(toward * inversesqrt(distance_squared), 1))));
    return fade;
}

float lamp_in_air(gpu_lighting light, uint view_index, gpu_seen_lamp_pointer lamp, vec3 position)
{
    if (lamp.at[0].shadow == NO_SHADOW)
        return 1;

    gpu_lamp_shadow_pointer maps = SKIP(gpu_lamp_shadow, light.shadows.views.at[view_index].lamps, lamp.at[0].shadow);
    lamp_place place = lamp_locate(maps, shaded_point(position, vec3(0), 0, 0, 0, tap_pattern(vec2(0), 0, 0), 0));
    return mix(1, share_unhidden(place.map, place.texel, maps.at[0].near_m / place.position.z), maps.at[0].strength);
}

#endif
