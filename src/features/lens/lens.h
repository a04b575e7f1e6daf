// The physical camera, and its blurs: depth of field, motion blur and radial blur.
#pragma once

#include "base/settings.h"
#include "shading/gbuffer.h"
#include "shading/view.h"

typedef struct lens_settings {
#include "features/lens/settings.def"
} lens_settings;

enum {
    DEPTH_OF_FIELD_BOKEH,
    DEPTH_OF_FIELD_GAUSSIAN,
};

// The vertical field of view that a camera has through this lens.
float lens_fov_degrees(const lens_settings *settings, float camera_fov_degrees);

// The exposure value of the aperture, shutter and sensitivity.
float lens_ev100(const lens_settings *settings);

typedef struct lens_job {
    const lens_settings *settings;
    view_array views;
    const float *focus_m;   // One for each view. 0 focuses on the middle of the picture.
    gbuffer surfaces;       // May be smaller than the colour.
    graph_buffer exposures; // They keep each view's automatic focus.

    // One for each view, of the colour's size, whose |x| is 1 / metres. If NULL, the surfaces' depth is read, which
    // would flicker on outlines under jitter.
    const graph_image *nearness;
    bool is_still;   // Takes more taps.
    uint32_t sample; // Varies the noise.
} lens_job;

// Moves the focus of the views that have none set. Call it once a frame, before lens_blur.
void lens_focus(graph *frame, const lens_job *job, graph_image color);

// Returns `color` itself if every blur is off, or else an image like it.
graph_image lens_blur(graph *frame, const lens_job *job, graph_image color);
