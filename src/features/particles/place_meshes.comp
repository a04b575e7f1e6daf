#version 460
// Puts a particle in each instance of an emitter's mesh. From there on, they are culled, lit and shadowed as any other.
#include "gpu/prelude.glsl"

#include "features/particles/particles_shared.h"

layout(local_size_x = PARTICLE_THREADS) in;
PARAMETERS(place_meshes_params);

#include "features/particles/particle.glsl"

layout(buffer_reference, scalar, buffer_reference_align = 16) buffer editable_instances
{
    gpu_instance at[];
};

// Rodrigues's formula.
mat3 turn_about(vec3 axis, float radians)
{
    mat3 crossing = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    return mat3(1) + crossing * sin(radians) + crossing * crossing * (1 - cos(radians));
}

void main()
{
    uint index, rank;
    bool has_work = find_turn(params.run, index, rank);
    emitter_turn_pointer turn = SKIP(emitter_turn, params.run.turns, index);
    gpu_emitter_pointer emitter = emitter_of(turn);
    if (!has_work || rank >= emitter.at[0].capacity)
        return;

    particle now = particle_now(turn, rank);
    editable_instances rows = editable_instances(params.instances);
    uint place = turn.at[0].instances.at[now.own.slot];
    gpu_instance row = rows.at[place];
    row.placement.flags &= ~(INSTANCE_HIDDEN | INSTANCE_OWN_LAYERS | INSTANCE_PLACEMENT_FLAGS);
    row.placement.flags |= INSTANCE_RESTLESS | (turn.at[0].layers > DEFAULT_LAYERS ? INSTANCE_OWN_LAYERS : 0);
    row.object_number = turn.at[0].object_number;

    mat3 axes = mat3(0);
    vec3 origin = turn.at[0].offset;
    row.scale = 0;
    if (now.own.lives && now.radius_m > 0 && turn.at[0].layers != 0) {
        uint seed = chance_seed(now.own, CHANCE_AXIS);
        float stretch = 1 + emitter.at[0].stretch_s * length(now.velocity_mps) / (2 * now.radius_m);
        mat3 heading = frame_around(normalize_or(now.velocity_mps, vec3(0, 1, 0)));
        axes = emitter.at[0].stretch_s > 0
                   ? mat3(heading[1], heading[2] * stretch, heading[0]) * turn_about(vec3(0, 1, 0), now.turn_radians)
                   : turn_about(cone_direction(-1, seed), now.turn_radians);
        axes *= 2 * now.radius_m / emitter.at[0].mesh_side;
        origin = now.position - axes * emitter.at[0].mesh_centre;
        row.scale = stretch * 2 * now.radius_m / emitter.at[0].mesh_side;
        row.placement.flags |= stretch == 1 ? INSTANCE_KEEPS_ANGLES : 0;
    } else {
        row.placement.flags |= INSTANCE_HIDDEN;
    }

    // The slot's earlier placement may be another particle's.
    if (rank < turn.at[0].new_count || turn.at[0].is_waking != 0)
        row.motion = ~0u;
    mat3x4 rows_of_axes = transpose(mat4x3(axes[0], axes[1], axes[2], origin));
    row.placement.cell_from_mesh = vec4[](rows_of_axes[0], rows_of_axes[1], rows_of_axes[2]);
    row.placement.cell = turn.at[0].cell;
    rows.at[place] = row;
}
