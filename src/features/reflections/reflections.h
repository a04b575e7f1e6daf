// Reflections of the scene. docs/indirect-light.md describes them.
//
// Rays are marched through this frame's lit picture, and those that miss are traced through the world, or else take the
// probes. What they find replaces the stand-in that shading gave. Nothing is kept from frame to frame, so nothing lags.
#pragma once

#include "base/settings.h"
#include "scene/rays/rays.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"

typedef struct reflections_settings {
#include "features/reflections/settings.def"
} reflections_settings;

enum {
    REFLECTIONS_TRACED,
    REFLECTIONS_SCREEN,
    REFLECTIONS_OFF,
};

enum {
    REFLECTIONS_FULL,
    REFLECTIONS_HALF,
};

typedef struct reflections_job {
    const reflections_settings *settings;
    const ray_frame *rays;
    const lighting *light;
    view_array views;
    gbuffer surfaces;
    gloss_images gloss;
    graph_buffer exposures;
    uint32_t sample_number; // Must not change unless pictures are averaged, or noise would flicker.
    bool is_still;          // The picture is then not exposed.
    bool is_temporal;       // Flat mirrors then take the velocity of what they show.
} reflections_job;

// The images for shading to fill; or none, if there are to be no reflections.
gloss_images reflections_begin(graph *frame, const reflections_settings *settings, uint3 size);

// Changes the lit picture in place, and the G-buffer's velocity.
void reflections_add(graph *frame, const reflections_job *job, graph_image color);
