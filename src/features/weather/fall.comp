#version 460
// Lights snowflakes or raindrops, a thread to each, and adds up their streaks. Their places follow from the time alone.
#include "gpu/prelude.glsl"

#include "features/weather/weather_pass_shared.h"
#include "scene/weather/shelter.glsl"
#include "shading/air.glsl"
#include "shading/lighting.glsl"
#include "shading/noise.glsl"

layout(local_size_x = 64) in;
PARAMETERS(fall_params);

struct flake {
    vec3 position, velocity_mps;
    float radius_m, opacity;
};

// A capsule, walked along its longer axis, which is x here.
struct streak {
    vec4 light;
    vec2 start, way;
    float radius_px, depth;
    bool is_steep;
    uint rows, pixel_count;
};

shared streak streaks[gl_WorkGroupSize.x];
shared uint streak_count;

flake flake_of(gpu_view view, uint index, uint box)
{
    const float nearest_m = 0.3;
    bool is_rain = params.is_rain != 0;
    uint seed = hash(index + (box + 4 * params.is_rain << 24));
    vec3 random = vec3(next_random(seed), next_random(seed), next_random(seed));
    vec3 traits = units_from_bits(hash(seed));
    float box_m = FIRST_BOX_M * (1 << 2 * box);

    // Speeds are in sixteenths, so that all come round again together.
    float haste = 1 + floor(8 * traits.x) / 16;
    vec3 gone_m = vec3(params.blown_m.x, -params.fallen_m * haste, params.blown_m.y);
    vec3 eye_m = vec3(view.cell & int(WIDEST_BOX_M / CELL_M) - 1) * CELL_M + view.offset;
    vec3 middle = view.forward * 0.35 * box_m;
    vec3 within = fract(random + (gone_m - eye_m - middle) / box_m) - 0.5;

    flake made =
        flake(middle + within * box_m, vec3(params.wind_mps.x, -haste * (is_rain ? 6 : 0.8), params.wind_mps.y),
              (is_rain ? 0.0009 : 0.004) * (0.5 + traits.x) * pow(2.2, box), is_rain ? 0.55 : 0.9);
    if (!is_rain) {
        vec2 phases = 2 * PI * (traits.yz + params.fallen_m * vec2(floor(3 + 4 * traits.zy)) / 16);
        made.position.xz += 0.12 * sin(phases) * (1 + box);
        made.velocity_mps.xz += 0.2 * cos(phases);
    }

    // Each box fades out at its sides, and leaves its middle to the one before.
    float inner_m = box == 0 ? nearest_m : box_m / 12;
    made.opacity *= saturate(8 * (0.5 - largest(abs(within)))) * saturate(length(made.position) / inner_m - 1);
    return made;
}

// A surface needs some leeway not to shelter itself. A flake has none, or it would show under a ceiling.
bool is_sheltered(gpu_view view, flake own)
{
    shelter_place found = shelter_at(params.weather, view.cell, view.offset + own.position, vec3(0));
    uvec2 texel = uvec2(max(found.texel, 0));
    return found.is_mapped && found.drop_m > uintBitsToFloat(found.map.drops_m.at[texel.y * found.map.side + texel.x]);
}

// It scatters light every way, as a thin white thing would.
vec3 light_flake(gpu_view view, flake lit, vec2 position_px, float distance_m)
{
    gpu_lighting light = params.lighting.at[0];
    light.shadows.method = variant == FALL_VARIANCE ? FILTER_VARIANCE : FILTER_PCF;
    light.gloss.roughest = 0;
    light.probes = gpu_probe_view_pointer(0ul);

    vec3 toward_eye = normalize(-lit.position);
    surface point = gbuffer_unpack(uvec2(0), uvec2(0));
    point.model = MODEL_THIN;
    point.albedo = vec3(params.is_rain != 0 ? 0.25 : 0.7);
    point.transmitted = vec3(0.6);
    point.roughness = point.occlusion = 1;
    point.normal = normalize(toward_eye + vec3(0, 0.7, 0));
    point.face_normal = vec3(0, 1, 0);

    lit_place place = lit_place(lit.position, toward_eye, distance_m, uvec2(clamp(position_px, vec2(0), view.size - 1)),
                                gl_WorkGroupID.z, vec4(1));
    place.sun_shares = look_up_suns(light, point, place, false);
    uint chief;
    vec3 radiance = light_surface_in(light, point, place, ambience(false, vec3(0), 1), false, LOBES_THIN, chief);
    return air_over(air_to(light, view, gl_WorkGroupID.z, position_px, distance_m), radiance);
}

streak streak_between(vec2 head_px, vec2 tail_px, float radius_px, float depth, vec4 light)
{
    bool is_steep = abs(tail_px.y - head_px.y) > abs(tail_px.x - head_px.x);
    vec2 start = is_steep ? head_px.yx : head_px;
    vec2 way = (is_steep ? tail_px.yx : tail_px) - start;
    float reach_px = radius_px + 0.5;
    uint rows = uint(2 * 1.42 * reach_px) + 1;
    return streak(light, start, way, radius_px, depth, is_steep, rows, (uint(abs(way.x) + 2 * reach_px) + 2) * rows);
}

void draw_pixel(uvec2 size, streak own, uint number)
{
    vec2 way = own.way;
    float reach_px = own.radius_px + 0.5;
    float column = floor(own.start.x + min(way.x, 0) - reach_px) + number / own.rows + 0.5;
    float middle = own.start.y + way.y * saturate((column - own.start.x) * way.x / (square(way.x) + 1e-6));
    vec2 centre = vec2(column, floor(middle - 1.42 * reach_px + 0.5) + number % own.rows + 0.5);
    vec2 offset = centre - own.start;
    float apart_px = distance(offset, way * saturate(dot(offset, way) / (dot(way, way) + 1e-6)));
    float share = 1 - smoothstep(max(0.4 * own.radius_px - 0.5, 0), reach_px, apart_px);
    ivec3 pixel = ivec3(floor(own.is_steep ? centre.yx : centre), gl_WorkGroupID.z);
    if (share == 0 || any(greaterThanEqual(uvec2(pixel.xy), size)) ||
        texelFetch(textures[params.depth], pixel, 0).x > own.depth)
        return;

    uvec4 steps = uvec4(own.light * share * FALL_STEPS + 0.5);
    atomicAdd(params.sums.at[(pixel.z * size.y + pixel.y) * size.x + pixel.x], packUint2x32(steps.xz | steps.yw << 16));
}

void list_streak(gpu_view view)
{
    const float shutter_s = 0.014, least_radius_px = 0.6, longest_share = 0.08, widest_share = 0.007, brightest = 8;
    flake own = flake_of(view, gl_GlobalInvocationID.x, gl_WorkGroupID.y);
    float distance_m = dot(own.position, view.forward);
    if (gl_GlobalInvocationID.x >= params.count || own.opacity == 0 || distance_m < 0.1 ||
        !view_sees_sphere(view, own.position, 0.1) || is_sheltered(view, own))
        return;

    vec4 head = project(view.clip_from_eye, own.position);
    vec4 tail = project(view.clip_from_eye, own.position - own.velocity_mps * shutter_s);
    vec2 head_px = head.xy / head.w + vec2(view.size / 2);
    vec2 way_px = tail.xy / max(tail.w, 0.5 * head.w) - head.xy / head.w;
    way_px /= max(length(way_px) / (longest_share * view.size.y), 1);

    // What is drawn wider or longer than it is, is fainter.
    float true_px = own.radius_m * view.focal_px / head.w;
    float radius_px = clamp(true_px, least_radius_px, max(widest_share * view.size.y, least_radius_px));
    float opacity =
        own.opacity * min(true_px / radius_px, 1) * pow(min(2 * true_px / (2 * radius_px + length(way_px)), 1), 0.3);
    vec3 color = min(light_flake(view, own, head_px, distance_m) * view.exposure.at[0].next, brightest);
    streaks[atomicAdd(streak_count, 1)] =
        streak_between(head_px, head_px + way_px, radius_px, head.z / head.w, vec4(color, 1) * opacity);
}

void main()
{
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (gl_LocalInvocationIndex == 0)
        streak_count = 0;
    barrier();
    list_streak(view);
    barrier();

    // A near flake has thousands of pixels and a far one a dozen, so the group takes all of them in turn.
    for (uint index = 0, number = gl_LocalInvocationIndex;; number += gl_WorkGroupSize.x) {
        while (index < streak_count && number >= streaks[index].pixel_count)
            number -= streaks[index++].pixel_count;
        if (index == streak_count)
            break;
        draw_pixel(view.size, streaks[index], number);
    }
}
