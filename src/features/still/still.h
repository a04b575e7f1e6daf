// Stills: many jittered frames, summed in 32-bit floats.
#pragma once

#include "base/settings.h"
#include "graph/graph.h"
#include "shading/matte_shared.h"
#include "shading/view.h"

typedef struct still_settings {
#include "features/still/settings.def"
} still_settings;

// Where a sample lies, from the pixel's centre. The samples fill the pixel evenly, and their mean is its centre.
float2 still_jitter_px(const still_settings *settings, uint32_t sample);

// How wide each sample is, for choosing mips.
float still_footprint_px(const still_settings *settings);

typedef struct still_job {
    view_array views;
    graph_image radiance; // cd/m².

    // If there are any, samples far above white weigh less, so that edges against a light are smooth on a display.
    graph_buffer exposures;
    uint32_t sample;
    gpu_bitmap **sum;    // Sample 0 starts it afresh. Alpha sums the weights.
    graph_image exposed; // If there is one, it is given the mean so far, pre-exposed.
} still_job;

// Adds a sample to the sum, and returns that.
graph_image still_accumulate(graph *frame, const still_job *job);

// Shows `matte_screen`, unless that is MATTE_NONE, wherever `depth` has sky.
void still_screen_off(graph *frame, view_array views, graph_buffer exposures, uint32_t matte_screen, graph_image depth,
                      graph_image color);

typedef struct matte_job {
    view_array views;
    graph_buffer exposures;
    gpu_bitmap **before_white; // Two finished sums.
    graph_image before_black;

    // If there is one, it is given colour that is pre-exposed and not premultiplied, and alpha. Otherwise the black sum
    // becomes premultiplied radiance, and alpha.
    graph_image exposed;
} matte_job;

void still_matte(graph *frame, const matte_job *job);
