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
    const float *focus_m; // One for each view. 0 focuses on the middle of the picture.
    gbuffer surfaces;     // May be smaller than the colour.
    bool is_still;        // Takes more taps.
    uint32_t sample;      // Varies the noise.
} lens_job;

// Returns `color` itself if every blur is off, or else an image like it.
graph_image lens_blur(graph *frame, const lens_job *job, graph_image color);
