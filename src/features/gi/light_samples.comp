#version 460
// Adds to each sample the light of the tests that it passed.
#include "gpu/prelude.glsl"

#include "features/gi/probes.glsl"

layout(local_size_x = PROBE_RAYS) in;

void main()
{
    gi_view_pointer history = own_history();
    gi_sample_pointer own = SKIP(gi_sample, ROUND.samples, group_samples(gl_WorkGroupID.x) + gl_LocalInvocationIndex);
    uint slot = NO_PROBE;
    for (uint test = TEST_PROBE; test < SAMPLE_TESTS; test++) {
        uint key = own.at[0].stakes[test];
        bool only_asks = (key & KEY_IS_READY) != 0;
        if (key != 0 && (slot == NO_PROBE || only_asks)) {
            uint found = use_probe(history, key & ~KEY_IS_READY);
            slot = only_asks ? slot : found;
        }
    }
    if (own.at[0].albedo == 0)
        return;

    ray_light light = light_unpack(own.at[0].light);
    light.first += unpack_emission(own.at[0].stakes[TEST_SUN]) + unpack_emission(own.at[0].stakes[TEST_LAMP]);
    slot = slot == NO_PROBE ? own.at[0].fallback : slot;
    if (slot != NO_PROBE) {
        light.later = unpack_emission(own.at[0].albedo) *
                      probe_diffuse(history, slot, direction_from_octahedral(unpackSnorm2x16(own.at[0].normal)));
        light.alarm = history.at[0].irradiance.at[slot].alarm;
    }
    own.at[0].light = light_pack(light);
}
