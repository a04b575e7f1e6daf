#version 460
// Gives each pixel the light of the grid's points round it, turned to its own shading normal.
#include "gpu/prelude.glsl"

#include "features/gi/grid.glsl"
#include "shading/indirect.glsl"
#include "shading/sky.glsl"

struct blend {
    gathered_light light;
    vec3 normal;
    float total;
};

void take_point(inout blend sum, ivec2 place, float weight, vec3 position, vec3 normal, float leeway_m)
{
    uint index = grid_index(place, ROUND.size);
    gather_point point = own_grid().points.at[index];
    weight *= likeness(point, position, normal, leeway_m);
    light_add(sum.light, params.source.at[view_start() + index], weight);
    sum.normal += point_normal(point) * weight;
    sum.total += weight;
}

void main()
{
    const float well_matched = 0.1;
    gpu_view view = ROUND.views.at[gl_WorkGroupID.z];
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    float depth = depth_at(view, pixel, params.kind);
    if (depth == 0) {
        imageStore(uint_images[params.indirect], pixel, uvec4(0));
        return;
    }

    // A layer's normal is not known here.
    vec3 position = view_position(view, vec2(pixel.xy) + 0.5, depth);
    vec3 face_normal = vec3(0);
    vec3 normal = vec3(0);
    if (params.kind == GATHER_SOLID) {
        surface point = solid_at(pixel);
        face_normal = point.face_normal;
        normal = point.normal;
    }

    vec2 place = (vec2(pixel.xy) - ROUND.first_px) / ROUND.stride_px;
    ivec2 first = ivec2(floor(place));
    float leeway_m = ROUND.stride_px * pixel_width_m(view, position);
    blend sum = blend(NO_LIGHT, vec3(0), 0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        vec2 nearness = 1 - abs(place - (first + ivec2(i % 2, i / 2)));
        take_point(sum, first + ivec2(i % 2, i / 2), nearness.x * nearness.y, position, face_normal, leeway_m);
    }

    // Something thin may lie between the points.
    if (sum.total < well_matched)
        for (int i = 0; i < 16; i++)
            take_point(sum, first + ivec2(i % 4, i / 4) - 1, 0.25, position, face_normal, leeway_m);
    if (sum.total < 1e-30) {
        imageStore(uint_images[params.indirect], pixel, uvec4(0));
        return;
    }

    gathered_light light = light_scaled(sum.light, 1 / sum.total);
    vec3 gathered_normal = normalize_or(sum.normal, vec3(0, 1, 0));
    normal = params.kind == GATHER_SOLID ? normal : gathered_normal;
    float turned =
        clamp(1 + dot(light.lean, normal - gathered_normal) / max(luminance(light.bounced), 1e-30), 0.3, 1.7);
    // Only the occlusion that the grid is too coarse for. What hides bounced light gives about half as much back.
    float detail = clamp(openness_at(view, pixel) / max(light.open, 0.01), 0, 1.5);
    float sky_share = min(detail * light.sky / max(light.sky_weight, 1e-30), 1);
    vec3 diffuse =
        light.bounced * turned * mix(1, detail, 0.5) + sky_ambient(ROUND.lighting.at[0].sky, normal) * sky_share;
    imageStore(uint_images[params.indirect], pixel, ambience_pack(max(diffuse, 0), sky_share).xyxy);
}
