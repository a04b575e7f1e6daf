#version 460
// Finds the light that reaches an emitter's particles from all round, by a ray from each of a few of them. So smoke is
// dark in a cave, and takes the colour of lava.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"
#include "scene/rays/ray_ambient.glsl"

layout(local_size_x = EMITTER_RAYS) in;
PARAMETERS(emitter_ambient_params);

#include "features/particles/particle.glsl"

shared ambient_ray found[EMITTER_RAYS];

void main()
{
    const float most_frames = 32;
    uint index, thread;
    if (!find_turn(params.run, index, thread))
        return;

    emitter_turn_pointer turn = SKIP(emitter_turn, params.run.turns, index);
    uint seed = hash(params.sample_number * EMITTER_RAYS + thread);
    particle now = particle_now(turn, uint(next_random(seed) * turn.at[0].count));
    vec3 origin = now.own.lives ? now.position : turn.at[0].offset + vec3(0, 0.1, 0);

    // The first half of the threads look up.
    gpu_view view = params.views.at[0];
    vec2 random = sobol_point(params.sample_number * EMITTER_RAYS / 2 + thread % (EMITTER_RAYS / 2), 1);
    random.x = (random.x + thread / (EMITTER_RAYS / 2)) / 2;
    found[thread] = cast_ambient_ray(params.rays, params.lighting.at[0], view,
                                     eye_from_world(view, turn.at[0].cell, origin), random, seed);
    barrier();
    if (thread >= 2)
        return;

    vec3 sum = vec3(0);
    vec3 if_open = vec3(0);
    float open = 0;
    for (uint i = 0; i < EMITTER_RAYS / 2; i++) {
        sum += found[thread * EMITTER_RAYS / 2 + i].light.rgb;
        if_open += found[thread * EMITTER_RAYS / 2 + i].if_open;
        open += found[i].light.a / (EMITTER_RAYS / 2);
    }

    vec4 last = turn.at[0].ambient.at[thread];
    float frames = params.is_still != 0 ? 1 : min(last.w + 1, most_frames);
    vec3 radiance = (sum + if_open * open) / (EMITTER_RAYS / 2 * view.exposure.at[0].next);
    turn.at[0].ambient.at[thread] = vec4(frames > 1 ? mix(last.rgb, radiance, 1 / frames) : radiance, frames);
}
