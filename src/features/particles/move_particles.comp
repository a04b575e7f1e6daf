#version 460
// Brings each particle up to its age, in fixed steps from its own birth, by the leapfrog method. No particle depends on
// another, so any time is reached in at most one life's steps, and the frame rate changes nothing.
#include "gpu/prelude.glsl"

#include "features/particles/particles_shared.h"
#include "scene/rays/rays.glsl"

layout(local_size_x = PARTICLE_THREADS) in;
PARAMETERS(move_particles_params);

#include "features/particles/particle.glsl"

const float SKIN_M = 0.002; // Kept from every surface, so that the next ray starts on the same side.

// In the cube from -1 to 1.
vec3 place_in_volume(gpu_emitter_pointer emitter, uint seed)
{
    vec3 random = vec3(next_random(seed), next_random(seed), next_random(seed));
    if (!emitter_is(emitter, EMITTER_ROUND))
        return 2 * random - 1;

    bool is_disc = emitter.at[0].half_volume_m.y == 0;
    vec3 direction = is_disc ? vec3(cos(2 * PI * random.x), 0, sin(2 * PI * random.x)) : cone_direction(-1, seed);
    return direction * (emitter_is(emitter, EMITTER_HOLLOW) ? 1 : pow(random.y, is_disc ? 1 / 2.0 : 1 / 3.0));
}

gpu_particle launch(emitter_turn_pointer turn, identity own)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    uint seed = chance_seed(own, CHANCE_LAUNCH);
    bool is_clumped = emitter.at[0].burst_radius_m > 0;
    vec3 start = emitter.at[0].half_volume_m *
                 place_in_volume(emitter, is_clumped ? hash(hash(own.burst) + emitter.at[0].seed) : ~seed);
    vec3 heading = emitter_is(emitter, EMITTER_OUTWARD) ? normalize_or(start, vec3(0, 1, 0)) : vec3(0, 1, 0);
    heading = frame_around(heading) * cone_direction(emitter.at[0].spread_cosine, seed);
    float speed_mps = emitter.at[0].speed_mps * (1 - emitter.at[0].speed_variation * next_random(seed));
    start += heading * emitter.at[0].burst_radius_m * next_random(seed);

    uvec3 cell = uvec3(turn.at[0].cell) & 1023;
    gpu_particle born = gpu_particle(start, cell.x | cell.y << 10 | cell.z << 20, heading * speed_mps,
                                     chance(own, CHANCE_FLOW) < turn.at[0].flow ? 0 : PARTICLE_DEAD);
    if (emitter_is(emitter, EMITTER_LOCAL))
        return born;

    float elapsed_s = max(turn.at[0].elapsed_s, 1e-9);
    float earlier = saturate(own.age_s / elapsed_s);
    mat3 axes = axes_of(turn) * (1 - earlier) +
                mat3(turn.at[0].last_axes[0], turn.at[0].last_axes[1], turn.at[0].last_axes[2]) * earlier;
    vec3 gone_m = turn.at[0].offset - turn.at[0].last_offset;
    born.position = turn.at[0].offset - gone_m * earlier + axes * start;
    born.velocity_mps =
        normalize_or(axes * heading, heading) * speed_mps + gone_m * (emitter.at[0].inherit / elapsed_s);
    return born;
}

// Three Arnold-Beltrami-Childress flows, each turned and finer than the last. Like them, the sum has no divergence, so
// it gathers particles nowhere. Its mean strength is about 1.
vec3 eddies(vec3 place, uint phase)
{
    const mat3 twist = mat3(0.36, 0.48, -0.8, -0.8, 0.6, 0, 0.48, 0.64, 0.6);
    vec3 sum = vec3(0);
    mat3 axes = twist;
    [[unroll]] for (uint octave = 0; octave < 3; octave++)
    {
        vec3 turns = axes * place * pow(2.13, octave) + vec3(phase * (uvec3(7, 9, 11) + 6 * octave)) / 4294967296.0;
        vec3 angles = 2 * PI * fract(turns);
        sum += (sin(angles.zxy) + cos(angles.yzx)) * axes * pow(0.7, octave);
        axes = twist * axes;
    }
    return 0.45 * sum;
}

// `shift_m` is from the emitter's cell to the particle's.
void accelerate(emitter_turn_pointer turn, identity own, vec3 shift_m, uint step, inout gpu_particle state)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    bool is_local = emitter_is(emitter, EMITTER_LOCAL);
    vec3 push = turn.at[0].acceleration;
    if (emitter.at[0].turbulence != 0) {
        vec3 place = is_local ? state.position : turn.at[0].cell_from_home_m + shift_m + state.position;
        push += emitter.at[0].turbulence * eddies(place * emitter.at[0].eddies_per_m,
                                                  emitter.at[0].seed + own.burst * emitter.at[0].eddy_per_burst +
                                                      step * emitter.at[0].eddy_per_step);
    }

    vec3 away = is_local ? state.position : shift_m + state.position - turn.at[0].offset;
    vec3 up = is_local ? vec3(0, 1, 0) : turn.at[0].axes[1];
    push += emitter.at[0].swirl * normalize_or(cross(up, away), vec3(0)) -
            emitter.at[0].attraction * normalize_or(away, vec3(0));

    // Drag is solved exactly, so that none is too stiff for the step.
    float span_s = step == 0 ? PARTICLE_STEP_S / 2 : PARTICLE_STEP_S;
    float slowing = emitter.at[0].drag_per_s * span_s;
    float felt = slowing > 0.01 ? (1 - exp(-slowing)) / slowing : 1 - slowing / 2;
    state.velocity_mps += felt * (push * span_s + (turn.at[0].air_mps - state.velocity_mps) * slowing);
}

// If this step would take it through a plane, puts it on that with its new velocity. `gap_m` is from where it touches.
bool rebound(gpu_emitter_pointer emitter, vec3 normal, float gap_m, inout gpu_particle state)
{
    const float slowest_bounce_mps = 0.2;
    float approach_mps = -dot(state.velocity_mps, normal);
    if (approach_mps <= 0 || gap_m > approach_mps * PARTICLE_STEP_S)
        return false;

    float back_mps = emitter.at[0].bounce * approach_mps;
    back_mps = back_mps < slowest_bounce_mps ? 0 : back_mps;
    vec3 sliding_mps = state.velocity_mps + normal * approach_mps;
    sliding_mps *= saturate(1 - emitter.at[0].friction * (approach_mps + back_mps) / (length(sliding_mps) + 1e-9));
    state.position -= normal * gap_m;
    state.velocity_mps = sliding_mps + normal * back_mps;
    state.steps |= back_mps == 0 ? PARTICLE_RESTS : 0;
    return true;
}

// It lies on a floor by its radius, and meets a wall with its middle. One that is still cornered after a few tries
// stays where it is.
bool meet_world(emitter_turn_pointer turn, vec3 shift_m, float radius_m, inout gpu_particle state)
{
    const uint most_tries = 3;
    tracer world = tracer(params.rays, turn.at[0].cell + ivec3(shift_m / CELL_M), vec3(0), 0);
    for (uint try = 0; try < most_tries; try++) {
        vec3 way = state.velocity_mps * PARTICLE_STEP_S - vec3(0, try == 0 ? radius_m + SKIN_M : 0, 0);
        ray_query query =
            ray_query(state.position, normalize_or(way, vec3(0, 1, 0)), length(way) + SKIN_M / 2, 0, 1, vec3(0));
        ray_hit found = trace(world, query, 32 * 32);
        if (found.instance == NO_HIT)
            return try > 0;

        hit_place place = place_of_hit(world, query, found);
        float gap_m = dot(state.position - place.position, place.normal) - radius_m * saturate(place.normal.y) - SKIN_M;
        if (!rebound(emitter_of(turn), place.normal, gap_m, state))
            return try > 0;
    }
    state.velocity_mps = vec3(0);
    return true;
}

bool collide(emitter_turn_pointer turn, identity own, vec3 shift_m, uint step, inout gpu_particle state)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    float radius_m = radius_at(emitter, own, step * PARTICLE_STEP_S);
    float above_m = shift_m.y + state.position.y - turn.at[0].floor_m;
    bool has_met = emitter_is(emitter, EMITTER_MEETS_FLOOR) && above_m > -SKIN_M &&
                   rebound(emitter, vec3(0, 1, 0), above_m - radius_m, state);
    return variant == SIMULATE_WITH_RAYS && meet_world(turn, shift_m, radius_m, state) || has_met;
}

void take_step(emitter_turn_pointer turn, identity own, inout gpu_particle state)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    uint step = state.steps & 0xffff;
    state.position += state.velocity_mps * (step > 0 ? PARTICLE_STEP_S : 0);
    state.steps = (state.steps & ~PARTICLE_RESTS) + 1 + (state.steps >> 31 << 16);

    vec3 shift_m = cell_shift_m(turn, state.cell);
    accelerate(turn, own, shift_m, step, state);
    if (emitter_is(emitter, EMITTER_MEETS_FLOOR | EMITTER_MEETS_WORLD) && collide(turn, own, shift_m, step, state) &&
        emitter_is(emitter, EMITTER_KILLS))
        state.steps = PARTICLE_DEAD;

    uint stride = emitter.at[0].trail_steps;
    if (stride > 0 && step % stride == 0)
        turn.at[0].knots.at[own.slot * TRAIL_KNOTS + step / stride % TRAIL_KNOTS] = vec4(state.position, 0);
}

void main()
{
    uint index, rank;
    if (!find_turn(params.run, index, rank))
        return;

    emitter_turn_pointer turn = SKIP(emitter_turn, params.run.turns, index);
    if (rank < 2 && turn.at[0].is_waking != 0)
        turn.at[0].ambient.at[rank] = vec4(0);

    identity own = identify(turn, rank);
    if (!own.lives)
        return;

    bool is_new = params.is_first != 0 && rank < turn.at[0].new_count;
    gpu_particle state;
    if (is_new)
        state = launch(turn, own);
    else
        state = turn.at[0].particles.at[own.slot];

    uint before = state.steps & 0xffff;
    uint wanted = min(uint(own.age_s / PARTICLE_STEP_S) + 1, before + params.most_steps);
    while ((state.steps & 0xffff) < wanted)
        take_step(turn, own, state);
    if (is_new || before < wanted)
        turn.at[0].particles.at[own.slot] = state;
}
