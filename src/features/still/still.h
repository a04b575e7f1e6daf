// Stills: many jittered frames, summed in 32-bit floats.
#pragma once

#include "base/settings.h"
#include "graph/graph.h"
#include "shading/view.h"

typedef struct still_settings {
#include "features/still/settings.def"
} still_settings;

// Where a sample lies, from the pixel's centre. The samples fill the pixel evenly, and their mean is its centre.
float2 still_jitter_px(const still_settings *settings, uint32_t sample);

// How wide each sample is, for choosing mips.
float still_footprint_px(const still_settings *settings);

// Adds a picture in cd/m² to `*sum`, which sample 0 starts afresh. Alpha sums the weights. With `exposures`, bright
// samples weigh less, as they do once tone-mapped, so that edges against a light are smooth on a display.
graph_image still_accumulate(graph *frame, view_array views, graph_image radiance, graph_buffer exposures,
                             uint32_t sample, gpu_bitmap **sum);
