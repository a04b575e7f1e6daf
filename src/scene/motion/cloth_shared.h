// One instance's cloth, for the steps of one frame. Places are along the world's axes, from the middle of the mesh.
#ifndef SCENE_CLOTH_SHARED_H
#define SCENE_CLOTH_SHARED_H

#include "asset/weave_shared.h"
#include "scene/scene_shared.h"

#define CLOTH_THREADS 1024u
#define MOST_CLOTH_CAPSULES 32u

// A sheet of no more is stepped in registers and shared memory.
#define MOST_NEAR_PARTICLES (2u * CLOTH_THREADS)
#define CLOTH_LARGE 1u // The variant for the others.

GPU_STRUCT(cloth_particle)
{
    float3 before; // Its position as the step began.
    float3 velocity_mps;
    float3 normal; // Or, if it is pinned, where it is to be after the last step.
    float reach_m; // From its anchor.
    uint anchor;
};

GPU_STRUCT(cloth_state)
{
    float3 position;
    cloth_particle own;
};

// Before the frame's steps, and after.
GPU_STRUCT(cloth_capsule)
{
    float3 froms[2], tos[2];
    float radius_m;
};
GPU_READ_ONLY_POINTER_TYPE(cloth_capsule, 4);

GPU_STRUCT(cloth_job)
{
    gpu_skin joints; // That its pins follow.
    GPU_POINTER(weave_particle) particles;
    GPU_POINTER(weave_link) links;
    GPU_POINTER(uint2) fans;
    GPU_POINTER(uint) color_ends;
    GPU_POINTER(cloth_capsule) capsules;
    gpu_address states;
    GPU_POINTER(float4) palette; // Three rows for each particle, as if it were a joint.
    uint particle_count, color_count, capsule_count;
    uint instance;
    uint step_count;
    uint starts_afresh;
    float3 shift;  // Of its origin, since the last step.
    float time_s;  // Before the first step, within a period of the gusts.
    float4 ground; // A plane.
    float3 wind_mps;
    float drag_per_m, bend_share, most_stretch;
    float step_s;
    uint link_count;
};
GPU_READ_ONLY_POINTER_TYPE(cloth_job, 16);

GPU_STRUCT(cloth_params)
{
    gpu_scene scene;
    GPU_POINTER(cloth_job) jobs;
    uint first_step, step_count;
};

#endif
