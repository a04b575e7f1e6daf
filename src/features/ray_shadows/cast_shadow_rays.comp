#version 460
// Casts one ray from each pixel toward a point of each sun, and of each of the two lamps that light it most.
#include "gpu/prelude.glsl"

#include "features/ray_shadows/slots.glsl"
#include "scene/rays/ray_lights.glsl"
#include "shading/lighting.glsl"

const float MASK_TEXELS = 1024 * 1024;
const float WIDEST_PENUMBRA_PX = 1000;

// As chief_lamp.glsl has them, in the order of their indices, so that neighbours have them in the same slots.
uvec2 brightest_lamps(gpu_lighting light, gpu_view view, ivec3 pixel, receiver_point point)
{
    vec3 toward_eye = -normalize(view_ray(view, vec2(pixel.xy) + 0.5).direction);
    lit_place place =
        lit_place(point.position, toward_eye, distance_from_depth(view, point.depth), pixel.xy, pixel.z, vec4(1));
    light.shadows.method = FILTER_SKIPPED;
    lamp_contest contest = NO_CONTEST;
    float total =
        luminance(light_from_lamps(light, stack_prepare(point.seen, toward_eye, light.reflectance_table, LOBES_THIN),
                                   point.seen, place, true, vec3(0), contest));

    uvec2 chosen = uvec2(with_lead(contest.leaders.x, contest.lights.x, contest.lights.z, total),
                         with_lead(contest.leaders.y, contest.lights.y, contest.lights.z, total));
    return chief_index(chosen.x) < chief_index(chosen.y) ? chosen : chosen.yx;
}

light_pick lamp_source(gpu_lighting light, uint index, vec3 position, out float strength)
{
    gpu_seen_lamp lamp = grid_lamps(light.grid, gl_WorkGroupID.z).at[index];
    strength = light.shadows.views.at[gl_WorkGroupID.z].lamps.at[lamp.shadow].strength;
    float distance_m = distance(lamp.position, position) + 1e-15;
    return light_pick((lamp.position - position) / distance_m, distance_m, vec3(0), min(lamp.radius_m / distance_m, 1),
                      true);
}

void cast_ray(gpu_view view, ivec2 pixel, receiver_point point, light_pick source, float gap, inout shadow_slot slot)
{
    const float rounding = 2e-5;
    vec3 side = shadowed_side(point.seen, source.toward);
    float lift_m = max(gap, 0.1) * point.pixel_m + rounding * length(point.position);
    vec2 on_source = fract(pixel_dither(pixel, slot.light) + r2_point(params.sample_number));
    ray_query ray = shadow_ray(source, point.position + side * lift_m, on_source, RAY_PASSES_GLASS | RAY_DOUBTS_PROXIES,
                               hash(hash(pixel.x | pixel.y << 16) + params.sample_number));
    ray.leaves = side;

    ray_hit found = trace(tracer_open(params.rays, view), ray, MASK_TEXELS);
    slot.open = float(found.instance == NO_HIT);
    slot.doubted = slot.open * float(found.is_in_doubt);

    // The source, as it is thrown on the receiver through the point that stopped the ray.
    float spread_m = source.sine * found.distance_m / max(1 - found.distance_m / source.distance_m, 0.01);
    slot.penumbra_px = found.instance == NO_HIT ? 0 : clamp(spread_m / point.pixel_m, 0.01, WIDEST_PENUMBRA_PX);
}

void main()
{
    const float least_facing = -0.1; // Shading may turn a normal a little toward the eye.
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    gpu_lighting light = params.lighting.at[0];
    receiver_point point = receiver_at(view, pixel);
    bool receives = point.depth > 0 && point.seen.receives_shadow && point.seen.model != MODEL_UNLIT;
    float trust = receives ? saturate(3 - 4 * length(point.position) / params.whole_reach_m) : 0;
    uvec2 lamps = trust > 0 && params.slots > params.sun_slots ? brightest_lamps(light, view, pixel, point) : uvec2(0);

    for (uint i = 0; i < params.slots; i++) {
        shadow_slot slot = EMPTY_SLOT;
        light_pick source;
        if (i < params.sun_slots) {
            source = sun_source(light.suns.at[i]);
            bool is_lit =
                point.seen.model == MODEL_THIN || dot(point.seen.normal, source.toward) + source.sine > least_facing;
            float past_grass = saturate(
                4 * (view.detail_m + view.detail_per_m * length(point.position)) / (params.grassy_m + 1e-20) - 3);
            slot = shadow_slot(i, is_lit ? trust * past_grass : 0, 0, 0, 0);
        } else if (chief_lead(lamps[i - params.sun_slots]) > 0) {
            float strength;
            slot.light = chief_index(lamps[i - params.sun_slots]);
            source = lamp_source(light, slot.light, point.position, strength);
            slot.lead = trust * strength * chief_lead(lamps[i - params.sun_slots]);
        }

        if (slot.lead > 0)
            cast_ray(view, pixel.xy, point, source, light.shadows.views.at[gl_WorkGroupID.z].gap, slot);
        slot_store(pixel.xy, i, slot);
    }
}
