#version 460
// Adds what was traced to each chosen probe's mean, and works out its irradiance: Ramamoorthi and Hanrahan, "An
// Efficient Representation for Irradiance Environment Maps" (2001).
#include "gpu/prelude.glsl"

#include "features/gi/drift.glsl"
#include "features/gi/probes.glsl"
#include "shading/sky.glsl"

layout(local_size_x = PROBE_RAYS) in;

// Each harmonic's squared constant times 4 pi, and times its order's share of a cosine lobe.
const float HARMONIC_WEIGHTS[PROBE_HARMONICS] = float[](1, 2, 2, 2, 3.75, 3.75, 3.75, 0.3125, 0.9375);

const float MOST_AGE = 64;

shared vec4 luminances[PROBE_RAYS]; // The change in each kind of light, and then each kind itself.
shared vec3 radiances[PROBE_RAYS];
shared vec3 directions[PROBE_RAYS];
shared vec3 verdict; // The two ages, and the alarm.

// Only a change in many texels can be told from noise by the texels alone. One in a few, as from a spot of light, is
// weighed against the noise that the probe has had; but by too little for one lucky ray to count.
float first_light_shift(inout probe_state state, vec2 changes, float sum, float least_variance)
{
    const float most_by_history = 3;
    const float broad_change = 4.5;
    float by_texels = student_t(changes);
    float by_history =
        clamp(student_t(vec2(changes.x, max(state.sum_variance, least_variance))), -most_by_history, most_by_history);

    float step_squared = state.update_count > 0 ? square(sum - state.last_sum) : square(sum);
    state.sum_variance = mix(state.sum_variance, step_squared / 2, 1.0 / min(state.update_count + 1, 16));
    state.last_sum = sum;
    return abs(by_texels) > broad_change ? by_texels : by_history;
}

vec3 judge_change(gi_view_pointer history, uint slot)
{
    const uint stale_rounds = 60;
    const float least_deviation = 0.15;
    vec4 sums = vec4(0);
    vec2 squares = vec2(0);
    for (uint i = 0; i < PROBE_RAYS; i++) {
        sums += luminances[i];
        squares += luminances[i].xy * luminances[i].xy;
    }

    // A change that is slight raises no alarm, however sure it is.
    vec2 least_squares = square(least_deviation * (sums.z + sums.w)) / vec2(PROBE_RAYS);
    squares = max(squares, least_squares);

    probe_state state = history.at[0].states.at[slot];
    uint round = round_number();
    float most_age = round - state.updated_round > stale_rounds ? 2 : MOST_AGE;
    float first_shift = first_light_shift(state, vec2(sums.x, squares.x), sums.z, least_squares.x);
    state.drifts =
        vec2(next_drift(state.drifts.x, first_shift), next_drift(state.drifts.y, student_t(vec2(sums.y, squares.y))));
    vec2 alarms = vec2(drift_alarm(state.drifts.x), drift_alarm(state.drifts.y));
    // Later light comes from many other probes' first, and so shows a change that this one's own rays are too few for.
    alarms.x = max(alarms.x, 0.6 * alarms.y);
    state.ages = vec2(next_age(state.ages.x, alarms.x, most_age),
                      next_age(state.ages.y, alarms.y, min(most_age, ROUND.most_later_age)));
    state.updated_round = round;
    state.update_count++;
    history.at[0].states.at[slot] = state;
    history.at[0].keys.at[slot] |= KEY_IS_READY;
    history.at[0].irradiance.at[slot].alarm = max(alarms.x, alarms.y);
    return vec3(state.ages, max(alarms.x, alarms.y));
}

void main()
{
    gi_view_pointer history = own_history();
    uint slot = history.at[0].chosen.at[gl_WorkGroupID.x];
    if (slot == NO_PROBE)
        return;

    uint texel = gl_LocalInvocationIndex;
    vec3 direction = probe_direction(texel, vec2(0.5));
    vec3 sky = sky_reflection(ROUND.lighting.at[0].sky, direction, 0.6);
    ray_light traced = light_unpack(ROUND.samples.at[group_samples(gl_WorkGroupID.x) + texel].light);
    ray_light kept = traced;
    if (history.at[0].states.at[slot].update_count > 0)
        kept = light_unpack(history.at[0].radiance.at[slot * PROBE_RAYS + texel]);
    float first = luminance(traced.first + sky * traced.sky);
    luminances[texel] = vec4(first - luminance(kept.first + sky * kept.sky), luminance(traced.later - kept.later),
                             first, luminance(traced.later));
    barrier();

    if (texel == 0)
        verdict = judge_change(history, slot);
    barrier();

    // Room is the least that rays have found, and grows slowly, in case what they met has gone.
    const float room_growth = 1.03;
    kept = ray_light(mix(kept.first, traced.first, 1 / verdict.x), mix(kept.later, traced.later, 1 / verdict.y),
                     mix(kept.sky, traced.sky, 1 / verdict.x), verdict.z,
                     min(traced.room, kept.room * room_growth + 0.002));
    history.at[0].radiance.at[slot * PROBE_RAYS + texel] = light_pack(kept);
    radiances[texel] = kept.first + kept.later + sky * kept.sky;
    directions[texel] = direction;
    barrier();

    // The texels' centres do not give every harmonic a mean of exactly zero, so the probe's mean is taken out first.
    if (texel < PROBE_HARMONICS) {
        vec4 sum = vec4(0);
        vec3 total = vec3(0);
        for (uint i = 0; i < PROBE_RAYS; i++) {
            sum += vec4(radiances[i], 1) * harmonics_at(directions[i])[texel];
            total += radiances[i];
        }
        sum.rgb -= texel > 0 ? total * (sum.a / PROBE_RAYS) : vec3(0);
        history.at[0].irradiance.at[slot].harmonics[texel] = sum.rgb * (HARMONIC_WEIGHTS[texel] / PROBE_RAYS);
    }
}
