#version 460
// Adds what was traced to each chosen probe's mean, and works out its irradiance: Ramamoorthi and Hanrahan, "An
// Efficient Representation for Irradiance Environment Maps" (2001).
#include "gpu/prelude.glsl"

#include "features/gi/drift.glsl"
#include "features/gi/probes.glsl"
#include "shading/sky.glsl"

layout(local_size_x = PROBE_RAYS) in;
PARAMETERS(probe_params);

// Each harmonic's squared constant times 4 pi, and times its order's share of a cosine lobe.
const float HARMONIC_WEIGHTS[PROBE_HARMONICS] = float[](1, 2, 2, 2, 3.75, 3.75, 3.75, 0.3125, 0.9375);

shared float differences[PROBE_RAYS];
shared vec3 radiances[PROBE_RAYS];
shared vec3 directions[PROBE_RAYS];
shared float new_age;

float judge_change(gi_view_pointer history, uint slot)
{
    const uint stale_rounds = 60;
    vec2 sums = vec2(0);
    for (uint i = 0; i < PROBE_RAYS; i++)
        sums += vec2(differences[i], square(differences[i]));

    probe_state state = history.at[0].states.at[slot];
    uint round = history.at[0].first_round + params.round;
    state.drift = next_drift(state.drift, sums);
    state.age = next_age(state.age, state.drift, round - state.updated_round > stale_rounds ? 2 : params.most_age);
    state.updated_round = round;
    state.update_count++;
    history.at[0].states.at[slot] = state;
    history.at[0].keys.at[slot] |= KEY_IS_READY;
    return state.age;
}

void main()
{
    gi_view_pointer history = SKIP(gi_view, params.histories, gl_WorkGroupID.z);
    uint slot = history.at[0].chosen.at[gl_WorkGroupID.x];
    if (slot == NO_PROBE)
        return;

    uint texel = gl_LocalInvocationIndex;
    vec3 direction = probe_direction(texel, vec2(0.5));
    vec3 sky = sky_reflection(params.lighting.at[0].sky, direction, 0.6);
    vec4 traced = params.traced.at[(gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x) * PROBE_RAYS + texel];
    vec4 kept = history.at[0].states.at[slot].age > 0 ? history.at[0].radiance.at[slot * PROBE_RAYS + texel] : traced;
    differences[texel] = luminance(traced.rgb - kept.rgb) + (traced.a - kept.a) * luminance(sky);
    barrier();

    if (texel == 0)
        new_age = judge_change(history, slot);
    barrier();

    kept = mix(kept, traced, 1 / new_age);
    history.at[0].radiance.at[slot * PROBE_RAYS + texel] = kept;
    radiances[texel] = kept.rgb + sky * kept.a;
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
