// The suns' shadows beyond their last cascades, traced through the meshes' distance fields.
#pragma once

#include "scene/scene.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"

typedef struct far_shadows_job {
    const scene_frame *scene;
    const lighting *light;
    view_array views;
    gbuffer surfaces;
    bool skips_first_sun; // It has a baked shadow.
} far_shadows_job;

// Darkens the suns' mask, if any of the world lies past the cascades.
void far_shadows_trace(graph *frame, const far_shadows_job *job, graph_image sun_mask);
