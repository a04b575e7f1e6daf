// Whether rain and snow reach a place.
#ifndef SCENE_WEATHER_SHELTER_GLSL
#define SCENE_WEATHER_SHELTER_GLSL

#include "scene/scene_shared.h"
#include "shading/view.glsl"

const vec3 SNOW_ALBEDO = vec3(0.86, 0.88, 0.9);

// A place on the finest map that holds it.
struct shelter_place {
    bool is_mapped; // Where none does, it is open.
    gpu_shelter map;
    vec2 texel;
    float drop_m;
};

// A wall is looked up a little way out from its foot.
shelter_place shelter_at(gpu_weather_pointer weather, ivec3 cell, vec3 offset, vec3 normal)
{
    shelter_place found;
    found.is_mapped = false;
    for (uint i = 0; i < weather.at[0].shelter_count && !found.is_mapped; i++) {
        found.map = weather.at[0].shelters.at[i];
        vec3 place = vec3(cell - found.map.cell) * CELL_M + (offset - found.map.corner);
        found.texel = place.xz / found.map.texel_m + 2 * normal.xz;
        found.drop_m = -place.y;
        found.is_mapped = min(found.texel.x, found.texel.y) >= 0 && max(found.texel.x, found.texel.y) < found.map.side;
    }
    return found;
}

// What rises no faster than the surface itself is that surface.
float open_at(shelter_place from, vec2 apart_texels, vec3 normal)
{
    const float steepest = 2, least_gap_m = 0.03;
    float slope = min(length(normal.xz) / max(normal.y, 0.1), steepest);
    float gap_m = least_gap_m + from.map.texel_m * (0.8 + slope * (0.5 + length(apart_texels)));
    uvec2 texel = uvec2(clamp(from.texel + apart_texels, vec2(0), vec2(from.map.side - 1)));
    return saturate(2 -
                    (from.drop_m - uintBitsToFloat(from.map.drops_m.at[texel.y * from.map.side + texel.x])) / gap_m);
}

// From 0 to 1, by one texel.
float open_to_weather(gpu_weather_pointer weather, ivec3 cell, vec3 offset, vec3 normal)
{
    shelter_place found = shelter_at(weather, cell, offset, normal);
    return found.is_mapped ? open_at(found, vec2(0), normal) : 1;
}

// The same, smoothly; and then the share of a ring round the place that is open.
vec2 openness(shelter_place from, vec3 normal, float ring_turns)
{
    const float ring_m = 0.6;
    const int ring_taps = 8;
    vec2 sums = vec2(0);
    for (int i = 0; i < 9 + ring_taps && from.is_mapped; i++) {
        float angle = 2 * PI * (ring_turns + i) / ring_taps;
        vec2 apart = i < 9 ? vec2(i % 3, i / 3) - 1 : vec2(cos(angle), sin(angle)) * max(ring_m / from.map.texel_m, 1);
        vec2 away = abs(apart + 0.5 - fract(from.texel));
        vec2 weights = mix(0.75 - away * away, (1.5 - away) * (1.5 - away) / 2, step(0.5, away));
        sums += open_at(from, apart, normal) * (i < 9 ? vec2(weights.x * weights.y, 0) : vec2(0, 1.0 / ring_taps));
    }
    return from.is_mapped ? sums : vec2(1);
}

// How much of a slope snow could lie on.
float snow_hold(float rise)
{
    return smoothstep(0.25, 0.8, rise);
}

// For light that bounces on.
vec3 weathered_albedo(gpu_weather_pointer weather, ivec3 cell, vec3 offset, vec3 normal, vec3 albedo)
{
    const float wet_share = 0.65;
    float open = open_to_weather(weather, cell, offset, normal);
    return mix(albedo * mix(1, wet_share, open * weather.at[0].wetness), SNOW_ALBEDO,
               open * weather.at[0].snow * snow_hold(normal.y));
}

#endif
