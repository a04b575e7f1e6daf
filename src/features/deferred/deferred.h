// Deferred shading: lights the G-buffer, and shows the sky where it is empty.

#pragma once

#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct deferred_job {
    view_array views;
    gbuffer surfaces;
    graph_image sun_mask;
    const lighting *light;
    graph_buffer exposures; // With these, the result is pre-exposed half floats; with none, cd/m² in whole floats.
    uint3 size;             // Less than the views' own shades only an even grid of their pixels.
    graph_image chiefs;     // Unless it is none, gets each pixel's chief lamp, as shading/chief_lamp.glsl has it.
} deferred_job;

graph_image deferred_shade(graph *frame, const deferred_job *job);
