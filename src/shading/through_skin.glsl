// Light that comes through an ear or a finger. The shadow map tells how far it has gone inside: Jimenez et al. 2010,
// "Real-Time Realistic Skin Translucency".
#ifndef SHADING_THROUGH_SKIN_GLSL
#define SHADING_THROUGH_SKIN_GLSL

#include "shading/shadow.glsl"

// A point is sunk, so that the texels round it lie within the outline; but not out of the far side.
float sunk_depth_m(float texel_m, vec3 scatter_m)
{
    return min(1.5 * texel_m, largest(scatter_m));
}

// Burley's profile, summed over the far side of a slab. A texel that is not in front of the point gives nothing.
vec3 through_slabs(vec4 thicknesses_m, vec2 texel, float sunk_m, vec3 scatter_m)
{
    vec2 within = fract(texel - 0.5);
    vec4 weights = across_and_down(vec2(1 - within.x, within.x), vec2(1 - within.y, within.y));
    vec3 sum = vec3(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        vec3 far = exp(-(thicknesses_m[i] + sunk_m) / (3 * max(scatter_m, 1e-9)));
        sum += thicknesses_m[i] > 0 ? weights[i] * (far * far * far + 3 * far) / 4 : vec3(0);
    }
    return sum;
}

vec4 depths_round(gpu_shadow_map map, vec2 texel)
{
    return MAP_GATHER(map, map.depth, clamp(round(texel), 1, map.size - 1), 0);
}

vec3 sun_through_skin(gpu_cascade_pointer cascades, vec3 position, vec3 normal, vec3 scatter_m)
{
    uint index = 0;
    while (index < CASCADE_COUNT && cascade_hold(SKIP(gpu_cascade, cascades, index), position) == 0)
        index++;
    if (index == CASCADE_COUNT)
        return vec3(0);

    gpu_cascade_pointer cascade = SKIP(gpu_cascade, cascades, index);
    float sunk_m = sunk_depth_m(cascade.at[0].texel_m, scatter_m);
    vec3 place = cascade_place(cascade, position - normal * sunk_m);
    vec4 thicknesses_m =
        (depths_round(cascade.at[0].map, place.xy) - place.z) / length(cascade.at[0].map_from_eye[2].xyz);
    return through_slabs(thicknesses_m, place.xy, sunk_m, scatter_m);
}

vec3 lamp_through_skin(gpu_lamp_shadow_pointer lamp, shaded_point point, vec3 normal, vec3 scatter_m)
{
    float sunk_m = sunk_depth_m(distance(point.position, lamp.at[0].position) / lamp.at[0].focal_px, scatter_m);
    point.position -= normal * sunk_m;
    point.gap_m = point.lift_texels = 0;
    lamp_place place = lamp_locate(lamp, point);
    vec4 entries_m = lamp.at[0].near_m / max(depths_round(place.map, place.texel), 1e-9);
    vec4 thicknesses_m = (place.position.z - entries_m) * (length(place.position) / place.position.z);
    return through_slabs(thicknesses_m, place.texel, sunk_m, scatter_m) * lamp.at[0].strength;
}

#endif
