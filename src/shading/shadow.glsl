// How much of a sun or a lamp reaches a point.
//
// What is left to bias, after the receiver's plane, is curvature and rounding, which scale with the texel and the
// filter's width, and the gap between the camera's level of detail and the map's. The point is lifted by those.
#ifndef SHADING_SHADOW_GLSL
#define SHADING_SHADOW_GLSL

#include "shading/shadow_filter.glsl"
#include "shading/view.glsl"

const float SHADOW_STEEPEST_SLOPE = 64; // Past this the surface is all but unlit.
const float SHADOW_EDGE_SHARE = 0.02;   // Of a cascade's width: room for the filter,
const float SHADOW_BLEND_SHARE = 0.1;   // and then for the fade into the next.

// A point that may be in shadow.
struct shaded_point {
    vec3 position; // In eye space.
    vec3 face_normal;
    float pixel_m;
    float gap_m;       // From the surface that the camera drew to the true one.
    float lift_texels; // The rest of the bias.
    tap_pattern taps;
    float unshadowed; // The share of its light that lamps have given without a look at their maps.
};

shaded_point shadow_point(gpu_shadows shadows, gpu_view_shadows view, vec3 position, vec3 face_normal, uvec2 pixel)
{
    float turns = fract(gradient_noise(vec2(pixel)) + shadows.noise_turns);
    float phase = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403)) + 7 * shadows.noise_turns); // R2.
    tap_pattern taps = tap_pattern(turned(vec2(1, 0), turns), phase, MOST_TAPS);
    float for_filter = shadows.method == FILTER_VARIANCE ? 1.5 : 1;
    float pixel_m = view.pixel_m + view.pixel_per_m * length(position);
    return shaded_point(position, face_normal, pixel_m, view.gap * pixel_m, for_filter + view.gap, taps, 0);
}

// The narrowest penumbra, in texels. Where those are large in the picture, edges are sharpened; but by no more than
// twice, past which the texels' steps would show.
float least_radius(shaded_point point, float texel_m, float blur)
{
    const float least_radius_px = 2;
    return clamp(least_radius_px * point.pixel_m / texel_m, SPLINE_RADIUS * blur / 2, SPLINE_RADIUS * blur);
}

vec3 cascade_place(gpu_cascade_pointer cascade, vec3 position)
{
    return vec3(apply_row(cascade.at[0].map_from_eye[0], position), apply_row(cascade.at[0].map_from_eye[1], position),
                apply_row(cascade.at[0].map_from_eye[2], position));
}

// 1 well inside the cascade, and 0 near its edge.
float cascade_hold(gpu_cascade_pointer cascade, vec3 position)
{
    float size = cascade.at[0].map.size;
    vec2 off_centre = abs(cascade_place(cascade, position).xy / size - 0.5);
    float to_edge = 0.5 - max(SHADOW_EDGE_SHARE, 6 / size) - max(off_centre.x, off_centre.y);
    return cascade.at[0].texel_m > 0 ? saturate(to_edge / SHADOW_BLEND_SHARE) : 0;
}

// The share of a point that none of a sun's cascades holds, for which sun_shadow gives full light.
float cascades_miss(gpu_cascade_pointer cascades, vec3 position)
{
    float share = 1;
    for (uint i = 0; i < CASCADE_COUNT && share > 0; i++)
        share *= 1 - cascade_hold(SKIP(gpu_cascade, cascades, i), position);
    return share;
}

// The limit binds only in a tiny picture, whose pixels may be taller than what casts the shadow.
vec3 cascade_lifted(gpu_cascade_pointer cascade, shaded_point point)
{
    float texel_m = cascade.at[0].texel_m;
    float lift_texels = min(point.gap_m / texel_m + point.lift_texels, 0.3 * (1 << cascade.at[0].map.tile_shift));
    return cascade_place(cascade, point.position + point.face_normal * lift_texels * texel_m);
}

float cascade_light(gpu_shadows shadows, gpu_cascade_pointer cascade, shaded_point point)
{
    vec4 rows[3] = cascade.at[0].map_from_eye;
    float texel_m = cascade.at[0].texel_m;
    float depth_per_m = length(rows[2].xyz);
    float lit = max(dot(point.face_normal, rows[2].xyz) / depth_per_m, 1 / SHADOW_STEEPEST_SLOPE);
    vec2 tilt = vec2(dot(point.face_normal, rows[0].xyz), dot(point.face_normal, rows[1].xyz));

    vec3 place = cascade_lifted(cascade, point);
    float rounding = 1.5e-6 * abs(place.z) + 0.1 * texel_m * depth_per_m;
    return map_light(shadows, cascade.at[0].map,
                     receiver(place.xy, place.z + rounding, -tilt * square(texel_m) * depth_per_m / lit,
                              cascade.at[0].penumbra_per_depth, least_radius(point, texel_m, 1)),
                     point.taps);
}

// From the finest of a sun's cascades that holds the point. Past the last, all of it.
float sun_shadow(gpu_shadows shadows, gpu_cascade_pointer cascades, shaded_point point)
{
    float light = 0;
    float undecided = 1;
    uint next = 0;
    while (undecided > 0 && next < CASCADE_COUNT) {
        // Threads that are in different cascades filter together.
        float share = 0;
        for (; share == 0 && next < CASCADE_COUNT; next++)
            share = undecided * cascade_hold(SKIP(gpu_cascade, cascades, next), point.position);
        if (share > 0)
            light += share * cascade_light(shadows, SKIP(gpu_cascade, cascades, next - 1), point);
        undecided -= share;
    }
    return light + undecided;
}

// A point on one of a lamp's faces.
struct lamp_place {
    gpu_shadow_map map;
    vec3 position, face_normal; // In the face's view space, and lifted.
    vec2 texel;
};

lamp_place lamp_locate(gpu_lamp_shadow_pointer lamp, shaded_point point)
{
    vec3 position = point.position - lamp.at[0].position;
    vec3 normal = point.face_normal;
    uint face = 0;
    if (lamp.at[0].face_count == 1) {
        mat3 axes = mat3(lamp.at[0].axes[0], lamp.at[0].axes[1], lamp.at[0].axes[2]);
        position *= axes;
        normal *= axes;
    } else {
        vec3 sizes = abs(position);
        uint axis = sizes.x > max(sizes.y, sizes.z) ? 0 : sizes.y > sizes.z ? 1 : 2;
        position = axis == 0 ? position.yzx : axis == 1 ? position.zxy : position;
        normal = axis == 0 ? normal.yzx : axis == 1 ? normal.zxy : normal;
        face = 2 * axis + uint(position.z < 0);
        normal.z *= position.z < 0 ? -1 : 1;
        position.z = abs(position.z);
    }

    gpu_shadow_map map = lamp.at[0].map;
    map.tiles = SKIP(map_tiles, map.tiles, face);
    map.offset = uvec2(lamp.at[0].offsets[face] & 0xffff, lamp.at[0].offsets[face] >> 16);

    float texel_m = position.z / lamp.at[0].focal_px;
    position += normal * min(point.gap_m + point.lift_texels * lamp.at[0].blur * texel_m, 0.1 * position.z);
    position.z = max(position.z, lamp.at[0].near_m);
    vec2 texel = clamp(position.xy / position.z * lamp.at[0].focal_px + map.size / 2, 0, map.size - 0.5);
    return lamp_place(map, position, normal, texel);
}

// `share` is how much of the point's light may be this lamp's. The variance that it adds goes with the square of
// that, and so do its taps. The faintest go unshadowed, until they add up to what could be seen.
float lamp_shadow(gpu_shadows shadows, gpu_lamp_shadow_pointer lamp, inout shaded_point point, float share)
{
    const float faint_share = 0.01;
    const float most_unshadowed = 0.025;
    if (share < faint_share && point.unshadowed + share < most_unshadowed) {
        point.unshadowed += share;
        return 1;
    }

    point.taps.count = clamp(int(square(share) * (MOST_TAPS + 2)), 1, MOST_TAPS);
    point.taps.phase = fract(point.taps.phase + 0.618034);
    lamp_place place = lamp_locate(lamp, point);
    float near_m = lamp.at[0].near_m;
    float focal_px = lamp.at[0].focal_px;
    float plane_m = min(dot(place.face_normal, place.position), -place.position.z / SHADOW_STEEPEST_SLOPE);
    receiver seen = receiver(place.texel, near_m / place.position.z * (1 + 0.1 / focal_px),
                             place.face_normal.xy * near_m / (focal_px * plane_m), lamp.at[0].penumbra_per_depth,
                             least_radius(point, place.position.z / focal_px, lamp.at[0].blur));
    return mix(1, map_light(shadows, place.map, seen, point.taps), lamp.at[0].strength);
}

// The place among a view's shadows of the lamp at `index` in the world's table, or NO_SHADOW.
uint find_lamp_shadow(gpu_view_shadows view, uint index)
{
    uint place = 0;
    for (uint count = view.lamp_count; count > 1; count -= count / 2)
        place += view.lamps.at[place + count / 2].lamp <= index ? count / 2 : 0;
    return view.lamp_count > 0 && view.lamps.at[place].lamp == index ? place : NO_SHADOW;
}

#endif
