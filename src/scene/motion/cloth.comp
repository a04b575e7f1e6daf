#version 460
// Steps cloth, a group to each sheet. It takes many small steps with one pass over the links in each: Macklin et al.
// 2019, "Small Steps in Physics Simulation".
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

const uint MOST_NEAR_PARTICLES = 2048;

// A small sheet's positions are kept here, where they are much quicker to reach.
shared float near_positions[3 * MOST_NEAR_PARTICLES];

cloth_job job;
cloth_states states;

#define FOR_EACH_PARTICLE(index) \
    for (uint index = gl_LocalInvocationIndex; index < job.particle_count; index += CLOTH_THREADS)

vec3 position_of(uint index)
{
    if (job.particle_count > MOST_NEAR_PARTICLES)
        return states.at[index].position;
    return vec3(near_positions[3 * index], near_positions[3 * index + 1], near_positions[3 * index + 2]);
}

void move_to(uint index, vec3 position)
{
    if (job.particle_count > MOST_NEAR_PARTICLES) {
        states.at[index].position = position;
        return;
    }
    [[unroll]] for (int axis = 0; axis < 3; axis++) near_positions[3 * index + axis] = position[axis];
}

void wait_for_all()
{
    if (job.particle_count > MOST_NEAR_PARTICLES)
        memoryBarrierBuffer();
    barrier();
}

bool is_pinned(uint index)
{
    return job.particles.at[index].anchor == index;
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
    return world_from_mesh() *
           (skin_position(job.joints, job.joints.now, source, own.vertex, own.rest) - mesh_centre());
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
void fall_and_blow(uint index, uint step)
{
    const float gravity_mps2 = 9.81, rubbing = 0.05, damping_per_s = 0.6, fastest_mps = 100;
    vec3 position = states.at[index].before;
    vec3 velocity_mps = states.at[index].velocity_mps;
    vec3 normal = states.at[index].normal;
    vec3 air_mps = air_velocity_mps(position, job.time_s + step * job.step_s) - velocity_mps;
    float hold = job.drag_per_m * length(air_mps) * job.step_s;
    velocity_mps += (normal * dot(air_mps, normal) + rubbing * air_mps) * (hold / (1 + hold));
    velocity_mps = velocity_mps * (1 - damping_per_s * job.step_s) - vec3(0, gravity_mps2 * job.step_s, 0);
    move_to(index, position + clamp(velocity_mps, -fastest_mps, fastest_mps) * job.step_s);
}

void pull_link(weave_link link)
{
    vec3 first = position_of(link.ends.x);
    vec3 second = position_of(link.ends.y);
    float length_m = max(distance(first, second), 1e-12);
    float excess_m = length_m - clamp(length_m, link.length_m, link.length_m * job.most_stretch);
    excess_m = (link.kind & LINK_BENDS) != 0 ? job.bend_share * (length_m - link.length_m)
                                             : mix(excess_m, length_m - link.length_m, 0.02);
    vec2 freedom = vec2(equal(uvec2(link.kind & LINK_FIRST_PINNED, link.kind & LINK_SECOND_PINNED), uvec2(0)));
    vec3 pull = (second - first) * (excess_m / (length_m * (freedom.x + freedom.y)));
    move_to(link.ends.x, first + pull * freedom.x);
    move_to(link.ends.y, second - pull * freedom.y);
}

// Lifts it by `depth_m`, and takes from its slide what friction can hold.
vec3 rub(vec3 position, vec3 slide, vec3 normal, float depth_m, float friction)
{
    slide -= normal * dot(slide, normal);
    return depth_m > 0 ? position + normal * depth_m - slide * min(friction * depth_m / (length(slide) + 1e-12), 1)
                       : position;
}

vec3 keep_out(vec3 position, vec3 before, float progress)
{
    // More on a limb would hold links stretched.
    const float limb_friction = 0.1, ground_friction = 0.4;
    for (uint i = 0; i < job.capsule_count; i++) {
        cloth_capsule limb = job.capsules.at[i];
        vec3 from = mix(limb.froms[0], limb.froms[1], progress);
        vec3 way = mix(limb.tos[0], limb.tos[1], progress) - from;
        float along = saturate(dot(position - from, way) / (dot(way, way) + 1e-12));
        vec3 outward = position - from - way * along;
        vec3 carried = mix(limb.froms[1] - limb.froms[0], limb.tos[1] - limb.tos[0], along) / job.step_count;
        position = rub(position, position - before - carried, normalize_or(outward, vec3(0, 1, 0)),
                       limb.radius_m - length(outward), limb_friction);
    }
    return rub(position, position - before, job.ground.xyz, -dot(job.ground, vec4(position, 1)), ground_friction);
}

void finish_step(uint index, uint step)
{
    const uint calm_steps = 16; // In which a new sheet is pushed out of its body, and gains no speed by it.
    weave_particle own = job.particles.at[index];
    vec3 anchor = position_of(own.anchor);
    vec3 position = position_of(index);
    position =
        anchor + (position - anchor) * min(own.tether_m * job.most_stretch / max(distance(position, anchor), 1e-12), 1);

    vec3 before = states.at[index].before;
    position = keep_out(position, before, float(step + 1) / job.step_count);
    move_to(index, position);
    states.at[index].before = position;
    states.at[index].velocity_mps =
        job.starts_afresh != 0 && step < calm_steps ? vec3(0) : (position - before) / job.step_s;
}

void take_step(uint step)
{
    const uint steps_for_a_normal = 4;
    if (step % steps_for_a_normal == 0) {
        FOR_EACH_PARTICLE(index)
        {
            if (!is_pinned(index))
                states.at[index].normal = frame_of(index, false)[2];
        }
        wait_for_all();
    }

    FOR_EACH_PARTICLE(index)
    {
        if (is_pinned(index))
            move_to(index, mix(position_of(index), states.at[index].normal, 1.0 / (job.step_count - step)));
        else
            fall_and_blow(index, step);
    }
    wait_for_all();

    for (uint color = 0, first = 0; color < job.color_count; first = job.color_ends.at[color++]) {
        for (uint link = first + gl_LocalInvocationIndex; link < job.color_ends.at[color]; link += CLOTH_THREADS)
            pull_link(job.links.at[link]);
        wait_for_all();
    }

    FOR_EACH_PARTICLE(index)
    {
        if (!is_pinned(index))
            finish_step(index, step);
    }
    wait_for_all();
}

void begin_frame(uint index)
{
    bool is_carried = job.starts_afresh != 0 || is_pinned(index);
    vec3 carried = is_carried ? carried_position(index) : vec3(0);
    vec3 position = job.starts_afresh != 0 ? carried : states.at[index].position - job.shift;
    states.at[index].position = states.at[index].before = position;
    if (job.starts_afresh != 0)
        states.at[index].velocity_mps = vec3(0);
    if (is_carried)
        states.at[index].normal = carried;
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
    job = params.jobs.at[gl_WorkGroupID.y];
    states = cloth_states(job.states);
    uint end = min(params.first_step + params.step_count, job.step_count);
    if (params.first_step >= end)
        return;

    FOR_EACH_PARTICLE(index)
    {
        if (params.first_step == 0)
            begin_frame(index);
        move_to(index, states.at[index].position);
    }
    wait_for_all();

    for (uint step = params.first_step; step < end; step++)
        take_step(step);

    FOR_EACH_PARTICLE(index)
    {
        if (job.particle_count <= MOST_NEAR_PARTICLES)
            states.at[index].position = position_of(index);
        if (end == job.step_count)
            show(index);
    }
}
