// Makes a world ready for rays. rays.glsl walks the result, and needs no ray-tracing hardware.
#pragma once

#include "scene/scene.h"

// The world's rays in one frame. Zeroed, there are none.
typedef struct ray_frame {
    gpu_address tables; // A gpu_rays.
    graph_buffer uploads;
    float whole_reach_m; // From the eyes. Beyond it, small instances are missing.
} ray_frame;

// At most once a frame for each detail, after scene_upload. There is at least one eye.
ray_frame rays_prepare(scene *world, const scene_frame *drawn, ray_detail detail, ray_eyes eyes, jobs *workers,
                       graph *frame);

// What ray_path.glsl must serve in this world, but for its air.
uint32_t path_variant(const scene *world);

static inline gpu_address rays_bind(graph_pass *pass, const ray_frame *rays)
{
    graph_read_buffer(pass, rays->uploads);
    return rays->tables;
}
