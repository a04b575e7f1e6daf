// Anti-aliasing of real-time frames, and temporal upscaling.
#pragma once

#include "base/settings.h"
#include "features/antialiasing/jitter.h"
#include "shading/gbuffer.h"
#include "shading/view.h"

typedef struct antialiasing_settings {
#include "features/antialiasing/settings.def"
} antialiasing_settings;

enum {
    AA_TAA,
    AA_FXAA,
    AA_MSAA,
    AA_NONE,
};

// How wide a sample is, in finished pixels, for choosing mips. The mean over frames does the rest of the filtering.
#define TEMPORAL_FOOTPRINT_PX 0.6f

// What a view keeps, at its full size. A zeroed one is empty.
typedef struct temporal_history {
    gpu_bitmap *colors[2], *memories[2];
    jitter_record jitter;
    uint32_t drawn_height;
    uint32_t age; // The frames that it holds. The owner counts each that is submitted, and sets 0 to forget them.
} temporal_history;

void temporal_history_free(temporal_history *history, gpu *device);

typedef struct temporal_job {
    view_array views;
    temporal_history **histories; // One for each view.
    uint2 size;                   // Of the result: from the views' size to twice that.
    graph_image color;
    gbuffer surfaces;
    graph_buffer exposures; // Not yet adapted to this frame.
    graph_image *memories;  // Given one for each view. |x| is 1 / metres, and holds still on outlines.
    float lasting_s;        // How long the light stays much the same. 0 is for ever.
} temporal_job;

graph_image temporal_resolve(graph *frame, const temporal_job *job);

// From a picture that is ready for display to `targets`, the views' finished pictures.
void fxaa_apply(graph *frame, view_array views, graph_image picture, const graph_image *targets);
