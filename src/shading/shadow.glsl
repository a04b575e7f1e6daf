// The sun's shadow: percentage-closer filtering of 4 x 4 texels with cubic B-spline weights.
//
// Each texel is compared with the receiver's own plane at that texel, so a flat surface needs no bias at any slope.
// What is left to bias is curvature and rounding, which scale with the texel, and the gap between levels of detail.
#ifndef SHADING_SHADOW_GLSL
#define SHADING_SHADOW_GLSL

#include "shading/lighting_shared.h"
#include "shading/view.glsl"

const float SHADOW_NORMAL_OFFSET_TEXELS = 1;
const float SHADOW_STEEPEST_SLOPE = 12; // Past this the surface is all but unlit.
const float SHADOW_FILTER_REACH = 3;    // Texels, with the offset.
const float SHADOW_BLEND_SHARE = 0.04;  // Of a cascade's width, over which it fades into the next.

vec4 spline_weights(float t)
{
    float u = 1 - t;
    return vec4(u * u * u, 4 - 3 * t * t * (2 - t), 4 - 3 * u * u * (2 - u), t * t * t) / 6;
}

vec3 cascade_place(gpu_cascade cascade, vec3 position)
{
    return vec3(apply_row(cascade.map_from_eye[0], position), apply_row(cascade.map_from_eye[1], position),
                apply_row(cascade.map_from_eye[2], position));
}

float cascade_light(gpu_cascade cascade, vec3 position, vec3 face_normal)
{
    float lod_gap_m = min(cascade.lod_gap_m + cascade.lod_gap_per_m * length(position), cascade.widest_lod_gap_m);
    float offset_m = cascade.texel_m * SHADOW_NORMAL_OFFSET_TEXELS + lod_gap_m;
    vec3 place = cascade_place(cascade, position + face_normal * offset_m);

    // Depth for each texel across the receiver's plane.
    float depth_per_m = length(cascade.map_from_eye[2].xyz);
    float lit = max(dot(face_normal, cascade.map_from_eye[2].xyz) / depth_per_m, 1 / SHADOW_STEEPEST_SLOPE);
    vec2 tilt = vec2(dot(face_normal, cascade.map_from_eye[0].xyz), dot(face_normal, cascade.map_from_eye[1].xyz));
    vec2 slope = -tilt * square(cascade.texel_m) * depth_per_m / lit;

    vec2 corner = floor(place.xy - 0.5);
    vec2 within = place.xy - 0.5 - corner;
    vec4 across = spline_weights(within.x);
    vec4 down = spline_weights(within.y);
    float rounding = 1e-6 + 0.1 * cascade.texel_m * depth_per_m;

    float light = 0;
    [[unroll]] for (int y = 0; y < 4; y += 2)
    {
        [[unroll]] for (int x = 0; x < 4; x += 2)
        {
            vec3 uv = vec3((corner + vec2(x, y)) / cascade.size, cascade.layer);
            uvec4 casters = textureGather(
                usampler2DArray(uint_textures[nonuniformEXT(cascade.map)], samplers[SAMPLER_NEAREST]), uv);

            // A gather returns bottom left, bottom right, top right, top left.
            float top_left = place.z + rounding + dot(slope, vec2(x - 1, y - 1) - within);
            vec4 receiver = max(top_left + vec4(slope.y, slope.x + slope.y, slope.x, 0), 0);
            vec4 weights = vec4(across[x], across[x + 1], across[x + 1], across[x]) *
                           vec4(down[y + 1], down[y + 1], down[y], down[y]);
            light += dot(weights, step(uintBitsToFloat(casters), receiver));
        }
    }
    return light;
}

// The share of the sun that reaches a point, from the finest of `cascades` that holds it. Past the last, all of it.
float sun_shadow(gpu_cascade_pointer cascades, vec3 position, vec3 face_normal)
{
    float light = 0;
    float undecided = 1;
    for (uint i = 0; i < CASCADE_COUNT && undecided > 0; i++) {
        gpu_cascade cascade = cascades.at[i];
        vec2 off_centre = abs(cascade_place(cascade, position).xy - cascade.size / 2);
        float to_edge = cascade.size / 2 - SHADOW_FILTER_REACH - max(off_centre.x, off_centre.y);
        float share = undecided * saturate(to_edge / (cascade.size * SHADOW_BLEND_SHARE));
        if (cascade.texel_m > 0 && share > 0) {
            light += share * cascade_light(cascade, position, face_normal);
            undecided -= share;
        }
    }
    return light + undecided;
}

#endif
