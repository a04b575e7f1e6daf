// Soft shadows from rays, for the solid surfaces of the picture. The shadow maps stand in where rays cannot tell.
#pragma once

#include "scene/rays/rays.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct ray_shadows_job {
    const ray_frame *rays;
    const lighting *light; // With its maps drawn and its lamps binned.
    view_array views;
    gbuffer surfaces;
    graph_image sun_mask; // The maps'; or none.
    uint32_t sample;      // Varies the rays.
    bool is_still;
    float grassy_m; // As grass_casting_pixel_m.
} ray_shadows_job;

typedef struct ray_shadows {
    graph_image sun_mask; // The job's own, if no ray was cast.
    graph_image lamps;    // For `lighting.traced_lamps`; or none.
} ray_shadows;

ray_shadows ray_shadows_trace(graph *frame, const ray_shadows_job *job);
