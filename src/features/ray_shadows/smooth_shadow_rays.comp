#version 460
// Averages the rays of a pixel's neighbours on its own surface, over a small share of the penumbra's width; so a
// shadow stays sharp at its caster's foot. The near pass takes 5 x 5 pixels, and the far one every third of 13 x 13.
#include "gpu/prelude.glsl"

#include "features/ray_shadows/slots.glsl"

const int REACH = 2;
const int TAPS = (2 * REACH + 1) * (2 * REACH + 1);
const int STEP_PX = variant == SMOOTH_FAR ? 3 : 1;
const float NEAR_DEVIATION_PX = 1.4;   // What the near pass gives at most.
const float NARROW_DEVIATION_PX = 0.9; // A narrow penumbra is given a larger share, or its edge would be ragged.

ivec2 tap_offset(int tap)
{
    return STEP_PX * (ivec2(tap % (2 * REACH + 1), tap / (2 * REACH + 1)) - REACH);
}

// A bit for each tap that lies in the pixel's plane.
uint taps_on_surface(gpu_view view, ivec3 pixel)
{
    const float slope = 0.25;
    receiver_point point = receiver_at(view, pixel);
    uint taps = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        ivec2 near = pixel.xy + tap_offset(tap);
        float depth =
            all(lessThan(uvec2(near), view.size)) ? texelFetch(textures[params.depth], ivec3(near, pixel.z), 0).x : 0;
        vec3 apart = view_position(view, vec2(near) + 0.5, max(depth, 1e-20)) - point.position;
        float allowed_m = point.pixel_m * (0.5 + slope * length(vec2(tap_offset(tap))));
        taps |= uint(depth > 0 && abs(dot(apart, point.seen.face_normal)) <= allowed_m) << tap;
    }
    return taps | 1u << TAPS / 2;
}

// Drops the taps that traced another light. Where a hard shadow crosses a soft one, the mean is near the hard one's.
float penumbra_round(ivec2 pixel, uint slot, shadow_slot own, inout uint taps, out bool is_even)
{
    vec2 sums = vec2(0);
    is_even = true;
    for (uint left = taps; left != 0; left &= left - 1) {
        shadow_slot near = slot_load(pixel + tap_offset(findLSB(left)), slot);
        if (near.lead == 0 || near.light != own.light) {
            taps &= ~(1u << findLSB(left));
            continue;
        }
        is_even = is_even && near.open == own.open && near.doubted == own.doubted;
        sums += near.penumbra_px > 0 ? vec2(near.penumbra_px, 1) / (near.penumbra_px + 2) : vec2(0);
    }
    return sums.y > 0 ? sums.x / sums.y : 0;
}

shadow_slot smoothed(ivec2 pixel, uint slot, shadow_slot own, uint taps)
{
    bool is_even;
    own.penumbra_px = penumbra_round(pixel, slot, own, taps, is_even);
    float deviation_px = max(params.blur * own.penumbra_px, min(0.4 * own.penumbra_px, NARROW_DEVIATION_PX));
    float variance = square(deviation_px) - (variant == SMOOTH_FAR ? square(NEAR_DEVIATION_PX) : 0);
    if (is_even || variance <= 0)
        return own;

    vec3 sums = vec3(0);
    for (; taps != 0; taps &= taps - 1) {
        ivec2 offset = tap_offset(findLSB(taps));
        shadow_slot near = slot_load(pixel + offset, slot);
        sums += vec3(near.open, near.doubted, 1) * exp(-0.5 * dot(vec2(offset), vec2(offset)) / variance);
    }
    own.open = sums.x / sums.z;
    own.doubted = sums.y / sums.z;
    return own;
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    vec4 suns =
        variant == SMOOTH_FAR && params.sun_slots > 0 ? texelFetch(textures[params.mapped_suns], pixel, 0) : vec4(0);
    uvec4 lamps = uvec4(0);
    uint taps = 0;
    for (uint i = 0; i < params.slots; i++) {
        shadow_slot slot = slot_load(pixel.xy, i);
        if (slot.lead > 0) {
            taps = taps == 0 ? taps_on_surface(view, pixel) : taps;
            slot = smoothed(pixel.xy, i, slot, taps);
        }

        float lead = slot.lead * saturate(1 - slot.doubted / max(slot.open, 1e-3));
        if (variant == SMOOTH_NEAR)
            slot_store(pixel.xy, i, slot);
        else if (i < params.sun_slots)
            suns[i] = mix(suns[i], slot.open, lead);
        else
            lamps[i - params.sun_slots] = chief_pack(slot.light, slot.open + 0.49 / 255, lead);
    }

    if (variant == SMOOTH_FAR && params.sun_slots > 0)
        imageStore(images[params.suns], pixel, suns);
    if (variant == SMOOTH_FAR && params.slots > params.sun_slots)
        imageStore(uint_images[params.lamps], pixel, lamps);
}
