// What follows from a particle's number alone, and where its state puts it now.
#include "features/particles/particles_shared.h"
#include "shading/list.glsl"
#include "shading/random.glsl"
#include "shading/view.glsl"

// Finds the turn that this group serves, and the thread's place in its work. False for a group past the end.
bool find_turn(emitter_run run, out uint turn, out uint item)
{
    uint member = 0;
    for (uint count = run.member_count; count > 1; count -= count / 2)
        member += run.members.at[member + count / 2].x <= list_group() ? count / 2 : 0;
    turn = run.members.at[member].y;
    item = (list_group() - run.members.at[member].x) * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    return list_group() < run.group_count;
}

gpu_emitter_pointer emitter_of(emitter_turn_pointer turn)
{
    return turn.at[0].emitter;
}

struct identity {
    uint slot, burst;
    uint seed;
    float age_s, life_s;
    bool lives; // Unless its state says otherwise.
};

// Each of a particle's chances has a number, so that none depends on which others are drawn.
const uint CHANCE_LIFE = 1, CHANCE_SIZE = 2, CHANCE_TURN = 3, CHANCE_SPIN = 4, CHANCE_FRAME = 5, CHANCE_FLOW = 6,
           CHANCE_THINNING = 7, CHANCE_LAUNCH = 8, CHANCE_AXIS = 9;

uint chance_seed(identity own, uint which)
{
    return hash(own.seed + which * 0x9e3779b9u);
}

float chance(identity own, uint which)
{
    return unit_from_bits(chance_seed(own, which));
}

vec3 cone_direction(float least_cosine, inout uint seed)
{
    float cosine = mix(1, least_cosine, next_random(seed));
    float angle = 2 * PI * next_random(seed);
    return vec3(sqrt(saturate(1 - square(cosine))) * vec2(cos(angle), sin(angle)), cosine);
}

// `rank` is 0 for the newest.
identity identify(emitter_turn_pointer turn, uint rank)
{
    gpu_emitter_pointer emitter = emitter_of(turn);
    uint bursts_ago = rank / emitter.at[0].burst;
    identity own;
    own.slot = turn.at[0].newest_slot - rank + (rank > turn.at[0].newest_slot ? emitter.at[0].capacity : 0);
    own.burst = turn.at[0].newest_burst - bursts_ago;
    own.seed = hash(hash(turn.at[0].newest_number - rank) ^ emitter.at[0].seed);
    own.age_s = turn.at[0].newest_age_s + bursts_ago * emitter.at[0].interval_s;
    own.life_s = emitter.at[0].life_s * (1 - emitter.at[0].life_variation * chance(own, CHANCE_LIFE));
    own.lives = rank < turn.at[0].count && own.age_s < own.life_s;
    return own;
}

bool emitter_is(gpu_emitter_pointer emitter, uint flag)
{
    return (emitter.at[0].flags & flag) != 0;
}

vec3 curve_at(gpu_emitter_pointer emitter, uint curve, float lived)
{
    vec4 before = emitter.at[0].keys[curve * CURVE_KEYS];
    vec3 value = before.xyz;
    for (uint i = 1; i < emitter.at[0].key_counts[curve]; i++) {
        vec4 key = emitter.at[0].keys[curve * CURVE_KEYS + i];
        value = mix(value, key.xyz, saturate((lived - before.w) / (key.w - before.w)));
        before = key;
    }
    return value;
}

float radius_at(gpu_emitter_pointer emitter, identity own, float age_s)
{
    return curve_at(emitter, CURVE_SIZE, age_s / own.life_s).x / 2 *
           (1 - emitter.at[0].size_variation * chance(own, CHANCE_SIZE));
}

mat3 axes_of(emitter_turn_pointer turn)
{
    return mat3(turn.at[0].axes[0], turn.at[0].axes[1], turn.at[0].axes[2]);
}

// From the emitter's cell to a particle's, which is within 32 km of it.
vec3 cell_shift_m(emitter_turn_pointer turn, uint cell)
{
    return vec3(bitfieldExtract(ivec3(cell, cell >> 10, cell >> 20) - turn.at[0].cell, 0, 10)) * CELL_M;
}

// From the particle's own space to the emitter's cell.
vec3 in_emitters_cell(emitter_turn_pointer turn, gpu_particle state, vec3 position)
{
    return emitter_is(emitter_of(turn), EMITTER_LOCAL) ? turn.at[0].offset + axes_of(turn) * position
                                                       : cell_shift_m(turn, state.cell) + position;
}

struct particle {
    identity own;
    gpu_particle state;
    vec3 position, velocity_mps; // In the emitter's cell.
    float radius_m, turn_radians;
};

// Only `own` is filled unless it lives.
particle particle_now(emitter_turn_pointer turn, uint rank)
{
    particle now;
    now.own = identify(turn, rank);
    if (now.own.lives)
        now.state = turn.at[0].particles.at[now.own.slot];
    now.own.lives = now.own.lives && now.state.steps != PARTICLE_DEAD;
    if (!now.own.lives)
        return now;

    gpu_emitter_pointer emitter = emitter_of(turn);
    bool is_local = emitter_is(emitter, EMITTER_LOCAL);
    float into_step_s = now.own.age_s - ((now.state.steps & 0xffff) - 1.0) * PARTICLE_STEP_S;
    now.position = in_emitters_cell(turn, now.state, now.state.position + now.state.velocity_mps * into_step_s);
    now.velocity_mps = is_local ? axes_of(turn) * now.state.velocity_mps : now.state.velocity_mps;
    now.radius_m = radius_at(emitter, now.own, now.own.age_s) * (is_local ? length(turn.at[0].axes[1]) : 1);

    float spun_s = now.own.age_s - (now.state.steps >> 16 & 0x7fff) * PARTICLE_STEP_S -
                   ((now.state.steps & PARTICLE_RESTS) != 0 ? into_step_s : 0);
    now.turn_radians = emitter.at[0].turn_radians * (2 * chance(now.own, CHANCE_TURN) - 1) +
                       emitter.at[0].spin_per_s * (2 * chance(now.own, CHANCE_SPIN) - 1) * spun_s;
    return now;
}
