#version 460
// Bounces light among a probe's patches, a group to each probe and a thread to each patch. What a gathering ray met is
// taken to be lit as the patch is that the probe sees that way.
#include "gpu/prelude.glsl"

#include "features/probes/capture.glsl"

layout(local_size_x = PATCH_COUNT) in;

shared vec3 arounds[PATCH_COUNT];

void main()
{
    const uint bounces = 12; // Within 7% where the albedo is 0.8.
    probe_capture capture = params.captures.at[gl_WorkGroupID.z];
    uint number = gl_LocalInvocationIndex;
    uint ray_count = PATCH_RAYS(capture.side);
    captured_hit own = hit_at(capture, patch_texel(capture.side, number));

    vec3 first = vec3(0);
    for (uint i = 0; i < ray_count; i++)
        first += unpack_emission(capture.gathered.at[i * PATCH_COUNT + number].light) / ray_count;

    // Later bounces are smooth, and need fewer rays.
    const uint later_rays = 8;
    vec3 albedos[later_rays];
    uint sources[later_rays];
    [[unroll]] for (uint i = 0; i < later_rays; i++)
    {
        captured_hit hit = capture.gathered.at[i * PATCH_COUNT + number];
        albedos[i] = hit_albedo(hit) / later_rays;
        sources[i] = hit.albedo >> 24;
    }

    vec3 around = first;
    for (uint bounce = 1; bounce < bounces; bounce++) {
        barrier();
        arounds[number] = around;
        barrier();
        around = first;
        [[unroll]] for (uint i = 0; i < later_rays; i++) around += albedos[i] * arounds[sources[i]];
    }
    capture.patches.at[number] = capture_patch(around, own.nearness, hit_normal(own), 0);
}
