#version 460
// Traces a ray through each texel of the chosen probes.
#include "gpu/prelude.glsl"

#include "features/gi/gi_shared.h"

layout(local_size_x = PROBE_RAYS) in;
PARAMETERS(probe_params);

#include "features/gi/bounce.glsl"

void main()
{
    bouncer path = bouncer_open(gl_WorkGroupID.z, 1);
    uint slot = path.history.at[0].chosen.at[gl_WorkGroupID.x];
    if (slot == NO_PROBE)
        return;

    uint key = path.history.at[0].keys.at[slot] & ~KEY_IS_READY;
    uint texel = gl_LocalInvocationIndex;
    uint seed = hash(hash(key) + texel);
    vec2 within =
        fract(vec2(next_random(seed), next_random(seed)) + r2_point(path.history.at[0].states.at[slot].update_count));
    vec3 direction = probe_direction(texel, within);

    seed += path.round;
    ray_query query = ray_query(key_position(path.history, key), direction, ENDLESS_M, RAY_PASSES_GLASS, seed, vec3(0));
    uint group = gl_WorkGroupID.z * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    params.traced.at[group * PROBE_RAYS + texel] = light_pack(light_along(path, query, 0, seed));
}
