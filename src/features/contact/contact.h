// Contact shadows: short rays toward a light, traced through the picture, find what is too small for its shadow map.
#pragma once

#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct contact_job {
    view_array views;
    gbuffer surfaces;
    const lighting *light;
} contact_job;

// Darkens the suns' mask, which may be none.
void contact_shade_suns(graph *frame, const contact_job *job, graph_image sun_mask);

// Takes from the lit picture what is hidden of each pixel's chief lamp. `chiefs` may be none. `exposures` are those
// that the picture was lit with, if any.
void contact_shade_lamps(graph *frame, const contact_job *job, graph_image chiefs, graph_image color,
                         graph_buffer exposures);
