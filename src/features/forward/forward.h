// Forward shading: lights surfaces straight from the visibility buffer, with no G-buffer between. It serves the forward
// pipeline, materials that are too rich for the G-buffer, and the layers that something shows through.
#pragma once

#include "features/forward/forward_shared.h"
#include "scene/scene.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct forward_job {
    const scene_frame *scene;
    view_array views;
    visibility seen;
    gbuffer surfaces;
    graph_image sun_mask;
    const lighting *light;
    graph_buffer exposures; // As for lit_picture_create.
    graph_image chiefs;     // Unless it is none, gets each pixel's chief lamp.
    float footprint_px;
    graph_image veil;    // The water that layers are seen through, as shading/veil.glsl has it; or none.
    graph_image fur;     // That they are seen through too, as shading/fur_cover.glsl has it; or none.
    graph_buffer fronts; // Unless it is none, the layers fill it, as shading/fronts.glsl has it.
    graph_buffer skin;   // Unless it is none, gets a skin_pixel for each that is skin.
} forward_job;

// Lights every pixel.
graph_image forward_shade(graph *frame, const forward_job *job);

// Lights again the pixels of rich materials, if there are any.
void forward_shade_rich(graph *frame, const forward_job *job, graph_image color);

// Lights the layers, if there are any, and lays them over the picture. False if none were.
bool forward_shade_layers(graph *frame, const forward_job *job, graph_image color);

// Where a multisampled pixel's samples lie, from its centre.
float2 multisample_offset_px(uint32_t sample);
