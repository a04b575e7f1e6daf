// The passes that make a bake. The caller owns the buffers, and waits for the frame before it reads them.
#pragma once

#include "features/bake/making_shared.h"
#include "scene/rays/rays.h"
#include "shading/lighting.h"

enum {
    MOST_IN_A_PASS = 1 << 18,
};

void triangles_read(graph *frame, const scene_frame *drawn, gpu_address triangles, uint32_t count);

typedef struct sampling_job {
    const scene *world;
    const ray_frame *rays;
    const lighting *light;
    sampling_params params; // Without the rays and the lighting.
} sampling_job;

void samples_place(graph *frame, const sampling_job *job);

// Follows these paths from each sample, and goes on from the job's `path`. The last one's means go to `results`.
void samples_light(graph *frame, const sampling_job *job, uint32_t path_count);
