// Exposure: meters a picture, and updates each view's gpu_exposure on the GPU.
#pragma once

#include "base/settings.h"
#include "graph/graph.h"
#include "shading/view.h"

typedef struct exposure_settings {
#include "features/exposure/settings.def"
    bool spares_sky;   // The sky has clouds or a dusk in it, which must not burn out.
    bool is_sky_white; // It is of cloud or fog.
} exposure_settings;

enum {
    EXPOSURE_AUTO,
    EXPOSURE_MANUAL,
    EXPOSURE_CAMERA, // The caller turns this into EXPOSURE_MANUAL.
};

// The grid of pixels that metering reads.
uint3 exposure_grid(uint3 view_size);

// Sets the exposure of the views that were cut, at once, from a picture in cd/m².
void exposure_meter(graph *frame, const exposure_settings *settings, view_array views, graph_image radiance,
                    graph_buffer exposures);

// Moves every view's exposure toward what a pre-exposed picture asks for: at once, if the view was cut.
void exposure_adapt(graph *frame, const exposure_settings *settings, view_array views, graph_image color,
                    graph_buffer exposures);
