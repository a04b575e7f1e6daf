// Emitters and their particles, as the GPU has them.
#ifndef FEATURES_PARTICLES_SHARED_H
#define FEATURES_PARTICLES_SHARED_H

#include "scene/rays/rays_shared.h"
#include "shading/list_shared.h"
#include "shading/view_shared.h"

#define PARTICLE_STEP_S (1.0f / 60)
#define PARTICLE_THREADS 64u
#define TRAIL_KNOTS 8u

// As ql_particle_kind, and one more.
#define KIND_BILLBOARD 0u
#define KIND_UPRIGHT 1u
#define KIND_FLAT 2u
#define KIND_TRAIL 3u
#define KIND_RIBBON 4u
#define KIND_MESH 5u

#define EMITTER_LOCAL 1u
#define EMITTER_ROUND 2u
#define EMITTER_HOLLOW 4u
#define EMITTER_OUTWARD 8u
#define EMITTER_MEETS_WORLD 16u
#define EMITTER_MEETS_FLOOR 32u
#define EMITTER_KILLS 64u
#define EMITTER_LIT 128u
#define EMITTER_RANDOM_FRAME 256u

#define CURVE_SIZE 0u
#define CURVE_OPACITY 1u
#define CURVE_COLOR 2u
#define CURVE_EMISSION 3u
#define CURVES 4u
#define CURVE_KEYS 8u

GPU_STRUCT(gpu_flipbook)
{
    uint texture_entry, motion_entry; // In the table of textures, or NO_TEXTURE.
    uint2 grid;
    uint frames;
    float frames_per_s; // Negative: once in a life.
    float motion_scale;
    float additive;
};

// What changes only when the host changes it. Most of it is as in ql_emitter_desc, with the defaults filled in.
GPU_STRUCT(gpu_emitter)
{
    float4 keys[CURVES * CURVE_KEYS]; // A value, and in w where it lies. They are scaled by their fields.
    uint key_counts[CURVES];
    gpu_flipbook book;
    uint kind, flags, seed, capacity;
    uint burst;
    float interval_s;                   // Between bursts.
    uint eddy_per_burst, eddy_per_step; // The eddies' phase, of which 2^32 is a period.
    float life_s, life_variation, size_variation, speed_variation;
    float3 half_volume_m;
    float burst_radius_m;
    float speed_mps, spread_cosine, inherit, drag_per_s;
    float turbulence, eddies_per_m, attraction, swirl;
    float bounce, friction, turn_radians, spin_per_s;
    float stretch_s, trail_s, soft_m, visible_m; // `soft_m` is negative for the default.
    uint trail_steps;                            // From one knot to the next.
    float3 mesh_centre;
    float mesh_side;
    uint unused[3];
};
GPU_READ_ONLY_POINTER_TYPE(gpu_emitter, 16);

// `steps` has in its low half how many have been planned. The velocity is that for the last of them, which is under
// way, and the position is where that began. Its high half counts those at rest, and then says whether this one is.
GPU_STRUCT(gpu_particle)
{
    float3 position; // In its cell; or, if it is local, in the emitter's space.
    uint cell;       // Ten low bits of each coordinate.
    float3 velocity_mps;
    uint steps;
};
GPU_POINTER_TYPE(gpu_particle, 16);

#define PARTICLE_DEAD 0xffffffffu
#define PARTICLE_RESTS 0x80000000u

// An emitter in one frame. Its particles lie in a ring, in the order of their births.
GPU_STRUCT(emitter_turn)
{
    GPU_POINTER(gpu_emitter) emitter;
    GPU_POINTER(float4) ambient; // The mean radiance from above, and from below. w counts the frames that it holds.
    GPU_POINTER(gpu_particle) particles;
    GPU_POINTER(float4) knots; // A ring of TRAIL_KNOTS for each.
    GPU_POINTER(uint) instances;

    uint newest_slot, newest_number, newest_burst;
    float newest_age_s;
    uint count;     // Of those that have been born, and are still in the ring.
    uint new_count; // Of the newest, that have no state yet.
    float elapsed_s, flow;
    uint is_waking; // It had no turn in the last frame.

    int3 cell;
    float3 offset, last_offset; // Both from that cell.
    float3 axes[3], last_axes[3];
    float3 cell_from_home_m;      // Fixes its eddies in the world.
    float3 acceleration, air_mps; // In the particles' space.
    float floor_m;                // From the cell.
    uint layers;                  // 0 if it is not to be seen.
    uint object_number;
};
GPU_READ_ONLY_POINTER_TYPE(emitter_turn, 8);

// The emitters that one pass serves: for each, its first group and its turn.
GPU_STRUCT(emitter_run)
{
    GPU_POINTER(emitter_turn) turns;
    GPU_POINTER(uint2) members;
    uint member_count, group_count;
};

#define SIMULATE_WITH_RAYS 1u // The variant.

GPU_STRUCT(move_particles_params)
{
    emitter_run run;
    GPU_POINTER(gpu_rays) rays;
    uint is_first; // Of this frame's passes.
    uint most_steps;
};

GPU_STRUCT(place_meshes_params)
{
    emitter_run run;
    gpu_address instances;
};

#endif
