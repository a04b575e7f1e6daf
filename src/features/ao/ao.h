// Ambient occlusion.
#pragma once

#include "base/settings.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct ao_settings {
#include "features/ao/settings.def"
} ao_settings;

typedef struct ao_job {
    const ao_settings *settings;
    view_array views;
    gbuffer surfaces;
    uint32_t frame; // Changes the pattern, where frames are averaged.
} ao_job;

// At full size and within a few pixels, for bounce light to add to its own. Alpha is the open share, to be averaged
// over 2 x 2 pixels. Both give none if the setting is off.
graph_image ao_find_detail(graph *frame, const ao_job *job, float radius_px);

// An image as indirect.glsl has it, with the sky's light alone.
graph_image ao_shade_sky(graph *frame, const ao_job *job, const lighting *light);
