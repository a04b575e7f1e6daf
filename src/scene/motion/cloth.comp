#version 460
// Steps cloth, a group to each sheet. It takes many small steps with one pass over the links in each: Macklin et al.
// 2019, "Small Steps in Physics Simulation". The steps are one long chain, so none of a small sheet's waits for memory.
#include "gpu/prelude.glsl"

#include "scene/motion/cloth_shared.h"
#include "scene/motion/skin.glsl"
#include "shading/common.glsl"

layout(local_size_x = CLOTH_THREADS) in;
PARAMETERS(cloth_params);

layout(buffer_reference, scalar, buffer_reference_align = 4) coherent buffer cloth_states
{
    cloth_state at[];
};

const bool is_large = variant == CLOTH_LARGE;

// A capsule in this step.
struct limb {
    vec4 from; // And its radius.
    vec4 way;  // And 1 over the square of its length.
    vec4 carried[2];
};

shared float near_positions[is_large ? 3 : 3 * MOST_NEAR_PARTICLES];
shared uint color_ends[MOST_LINK_COLORS];
shared limb limbs[MOST_CLOTH_CAPSULES];

// A copy would take most of a thread's registers.
#define job params.jobs.at[gl_WorkGroupID.y]

cloth_states states;

uint particle_count;
cloth_particle kept[MOST_NEAR_PARTICLES / CLOTH_THREADS];

// `action` has the particle's `index`, and may change its `own` state.
#define FOR_EACH_PARTICLE(action)                                                                    \
    if (is_large) {                                                                                  \
        for (uint index = gl_LocalInvocationIndex; index < particle_count; index += CLOTH_THREADS) { \
            cloth_particle own = states.at[index].own;                                               \
            action;                                                                                  \
            states.at[index].own = own;                                                              \
        }                                                                                            \
    } else {                                                                                         \
        [[unroll]] for (uint slot = 0; slot < kept.length(); slot++)                                 \
        {                                                                                            \
            uint index = gl_LocalInvocationIndex + slot * CLOTH_THREADS;                             \
            cloth_particle own = kept[slot];                                                         \
            if (index < particle_count)                                                              \
                action;                                                                              \
            kept[slot] = own;                                                                        \
        }                                                                                            \
    }

vec3 position_of(uint index)
{
    if (is_large)
        return states.at[index].position;
    return vec3(near_positions[3 * index], near_positions[3 * index + 1], near_positions[3 * index + 2]);
}

void move_to(uint index, vec3 position)
{
    if (is_large) {
        states.at[index].position = position;
        return;
    }
    [[unroll]] for (int axis = 0; axis < 3; axis++) near_positions[3 * index + axis] = position[axis];
}

void wait_for_all()
{
    if (is_large)
        groupMemoryBarrier();
    barrier();
}

mat3 world_from_mesh()
{
    vec4 rows[3] = params.scene.instances.at[job.instance].placement.cell_from_mesh;
    return transpose(mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz));
}

vec3 mesh_centre()
{
    return params.scene.meshes.at[params.scene.instances.at[job.instance].mesh].centre;
}

// Where it would be if it were not cloth.
vec3 carried_position(uint index)
{
    weave_particle own = job.particles.at[index];
    uint mesh = params.scene.instances.at[job.instance].mesh;
    cluster source = cluster_open(params.scene.meshes.at[mesh].pages.at[CLUSTER_PAGE(own)] + CLUSTER_OFFSET_BYTES(own));
    gpu_skin joints = job.joints;
    return world_from_mesh() * (skin_position(joints, joints.now, source, own.vertex, own.rest) - mesh_centre());
}

// Its normal, and a direction along its first triangle, as the columns of a rotation. `is_at_rest` is a constant.
mat3 frame_of(uint index, bool is_at_rest)
{
#define PLACE(particle) (is_at_rest ? job.particles.at[particle].rest : position_of(particle))
    vec3 own = PLACE(index);
    vec3 normal = vec3(0);
    vec3 along = vec3(0);
    for (uint fan = index > 0 ? job.particles.at[index - 1].fan_end : 0; fan < job.particles.at[index].fan_end; fan++) {
        along = PLACE(job.fans.at[fan].x) - own;
        normal += cross(along, PLACE(job.fans.at[fan].y) - own);
    }
    normal = normalize_or(normal, vec3(0, 1, 0));
    vec3 across = normalize_or(cross(normal, along), frame_around(normal)[1]);
    return mat3(cross(across, normal), across, normal);
#undef PLACE
}

// Eddies drift through it. Each frequency fits the period that the time is given within.
vec3 air_velocity_mps(vec3 position, float time_s)
{
    vec3 turns = vec3(0.75, 1.125, 0.875) * time_s + position.yzx * 0.6 + position.zxy * 0.35;
    vec3 eddy = sin(2 * PI * fract(turns)) + 0.5 * sin(2 * PI * fract(2.5 * time_s - 1.3 * position.zxy));
    return job.wind_mps * (0.85 + 0.15 * sin(2 * PI * fract(0.25 * time_s))) + eddy * (0.12 * length(job.wind_mps));
}

// The air's hold is taken implicitly, so that no wind makes it overshoot.
void fall_and_blow(uint index, cloth_particle own, uint step)
{
    const float gravity_mps2 = 9.81, rubbing = 0.05, damping_per_s = 0.6, fastest_mps = 100;
    if (own.anchor == index) {
        move_to(index, mix(position_of(index), own.normal, 1.0 / (job.step_count - step)));
        return;
    }

    vec3 air_mps = air_velocity_mps(own.before, job.time_s + step * job.step_s) - own.velocity_mps;
    float hold = job.drag_per_m * length(air_mps) * job.step_s;
    vec3 velocity_mps =
        own.velocity_mps + (own.normal * dot(air_mps, own.normal) + rubbing * air_mps) * (hold / (1 + hold));
    velocity_mps = velocity_mps * (1 - damping_per_s * job.step_s) - vec3(0, gravity_mps2 * job.step_s, 0);
    move_to(index, own.before + clamp(velocity_mps, -fastest_mps, fastest_mps) * job.step_s);
}

void pull_link(weave_link link, float most_stretch, float bend_share)
{
    vec3 first = position_of(link.ends.x);
    vec3 second = position_of(link.ends.y);
    float length_m = max(distance(first, second), 1e-12);
    float excess_m = length_m - clamp(length_m, link.length_m, link.length_m * most_stretch);
    excess_m = (link.kind & LINK_BENDS) != 0 ? bend_share * (length_m - link.length_m)
                                             : mix(excess_m, length_m - link.length_m, 0.02);
    float first_share = (link.kind & LINK_FIRST_PINNED) != 0 ? 0 : (link.kind & LINK_SECOND_PINNED) != 0 ? 1 : 0.5;
    vec3 pull = (second - first) * (excess_m / length_m);
    move_to(link.ends.x, first + pull * first_share);
    move_to(link.ends.y, second - pull * (1 - first_share));
}

// A thread fetches its link of the next colour while it pulls this one. A small sheet has no more of a colour than
// there are threads.
void pull_links()
{
    weave_link_pointer links = job.links;
    float most_stretch = job.most_stretch, bend_share = job.bend_share;
    uint color_count = job.color_count, last = max(job.link_count, 1) - 1;
    uint index = gl_LocalInvocationIndex;
    weave_link next = links.at[min(index, last)];
    for (uint color = 0; color < color_count; color++) {
        weave_link link = next;
        uint end = color_ends[color];
        next = links.at[min(end + gl_LocalInvocationIndex, last)];
        if (index < end)
            pull_link(link, most_stretch, bend_share);
        while (is_large && (index += CLOTH_THREADS) < end)
            pull_link(links.at[index], most_stretch, bend_share);
        index = end + gl_LocalInvocationIndex;
        wait_for_all();
    }
}

void place_limb(uint index, uint step)
{
    cloth_capsule given = job.capsules.at[index];
    float progress = float(step + 1) / job.step_count;
    vec3 from = mix(given.froms[0], given.froms[1], progress);
    vec3 way = mix(given.tos[0], given.tos[1], progress) - from;
    limbs[index] = limb(vec4(from, given.radius_m), vec4(way, 1 / (dot(way, way) + 1e-12)),
                        vec4[](vec4(given.froms[1] - given.froms[0], 0) / job.step_count,
                               vec4(given.tos[1] - given.tos[0], 0) / job.step_count));
}

// Lifts it by `depth_m`, and takes from its slide what friction can hold.
vec3 rub(vec3 position, vec3 slide, vec3 normal, float depth_m, float friction)
{
    slide -= normal * dot(slide, normal);
    return position + normal * depth_m - slide * min(friction * depth_m / (length(slide) + 1e-12), 1);
}

vec3 keep_out(vec3 position, vec3 before)
{
    // More on a limb would hold links stretched.
    const float limb_friction = 0.1, ground_friction = 0.4;
    for (uint i = 0, count = job.capsule_count; i < count; i++) {
        vec4 from = limbs[i].from, way = limbs[i].way;
        float along = saturate(dot(position - from.xyz, way.xyz) * way.w);
        vec3 outward = position - from.xyz - way.xyz * along;
        [[dont_flatten]] if (dot(outward, outward) < square(from.w)) position =
            rub(position, position - before - mix(limbs[i].carried[0], limbs[i].carried[1], along).xyz,
                normalize_or(outward, vec3(0, 1, 0)), from.w - length(outward), limb_friction);
    }
    float depth_m = -dot(job.ground, vec4(position, 1));
    return depth_m > 0 ? rub(position, position - before, job.ground.xyz, depth_m, ground_friction) : position;
}

void finish_step(uint index, inout cloth_particle own, uint step)
{
    const uint calm_steps = 16; // In which a new sheet is pushed out of its body, and gains no speed by it.
    if (own.anchor == index)
        return;

    vec3 anchor = position_of(own.anchor);
    vec3 tether = position_of(index) - anchor;
    vec3 position = anchor + tether * min(own.reach_m / max(length(tether), 1e-12), 1);
    position = keep_out(position, own.before);
    move_to(index, position);
    own.velocity_mps = job.starts_afresh != 0 && step < calm_steps ? vec3(0) : (position - own.before) / job.step_s;
    own.before = position;
}

void take_step(uint step)
{
    const uint steps_for_a_normal = 4;
    if (step % steps_for_a_normal == 0) {
        FOR_EACH_PARTICLE(own.normal = own.anchor == index ? own.normal : frame_of(index, false)[2]);
        wait_for_all();
    }

    if (gl_LocalInvocationIndex < job.capsule_count)
        place_limb(gl_LocalInvocationIndex, step);
    FOR_EACH_PARTICLE(fall_and_blow(index, own, step));
    wait_for_all();
    pull_links();
    FOR_EACH_PARTICLE(finish_step(index, own, step));
    wait_for_all();
}

void begin_frame(uint index)
{
    cloth_state state = states.at[index];
    state.own.anchor = job.particles.at[index].anchor;
    state.own.reach_m = job.particles.at[index].tether_m * job.most_stretch;
    if (job.starts_afresh != 0 || state.own.anchor == index)
        state.own.normal = carried_position(index);
    state.position = state.own.before = job.starts_afresh != 0 ? state.own.normal : state.position - job.shift;
    if (job.starts_afresh != 0)
        state.own.velocity_mps = vec3(0);
    states.at[index] = state;
}

// As a joint that turns with the folds round it.
void show(uint index)
{
    mat3 mesh_from_world = inverse(world_from_mesh());
    mat3 now = frame_of(index, false);
    vec3 along = normalize(mesh_from_world * now[0]);
    vec3 normal = normalize(cross(along, mesh_from_world * now[1]));
    mat3 turn = mat3(along, cross(normal, along), normal) * transpose(frame_of(index, true));
    vec3 shift = mesh_centre() + mesh_from_world * position_of(index) - turn * job.particles.at[index].rest;
    [[unroll]] for (int row = 0; row < 3; row++) job.palette.at[3 * index + row] =
        vec4(transpose(turn)[row], shift[row]);
}

void main()
{
    states = cloth_states(job.states);
    particle_count = job.particle_count;
    uint end = min(params.first_step + params.step_count, job.step_count);
    if (params.first_step >= end)
        return;

    if (gl_LocalInvocationIndex < job.color_count)
        color_ends[gl_LocalInvocationIndex] = job.color_ends.at[gl_LocalInvocationIndex];
    for (uint index = gl_LocalInvocationIndex; index < particle_count; index += CLOTH_THREADS) {
        if (params.first_step == 0)
            begin_frame(index);
        move_to(index, states.at[index].position);
    }
    if (!is_large)
        FOR_EACH_PARTICLE(own = states.at[index].own);
    wait_for_all();

    for (uint step = params.first_step; step < end; step++)
        take_step(step);

    if (!is_large)
        FOR_EACH_PARTICLE(states.at[index] = cloth_state(position_of(index), own));
    for (uint index = gl_LocalInvocationIndex; end == job.step_count && index < particle_count; index += CLOTH_THREADS)
        show(index);
}
