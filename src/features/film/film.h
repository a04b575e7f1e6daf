// Film: exposure, grade, tone map and dither, into each view's own finished picture.
#pragma once

#include "base/settings.h"
#include "features/film/lut.h"
#include "graph/graph.h"
#include "shading/view.h"

typedef struct film_settings {
#include "features/film/settings.def"
} film_settings;

typedef struct film_job {
    const film_settings *settings;
    const lut_shelf *luts;
    view_array views;
    graph_image color; // Pre-exposed, and of the pictures' size.
    graph_buffer exposures;
    graph_image bloom; // May be none.
    uint32_t bloom_texel_px;
    float bloom_share;
    const graph_image *targets; // The views' finished pictures; or NULL, to be given an image of them all.
    graph_image unlit;          // From film_unlit_shares, and blurred as the colour was. May be none.
    float night_vision;         // From 0 to 1: how far what is dimmer than twilight loses its colour.
    bool has_alpha;             // The colour's is kept.
} film_job;

// How much of each pixel is unlit, at `size`, from the picture as it was drawn.
graph_image film_unlit_shares(graph *frame, view_array views, graph_image lit, uint3 size);

graph_image film_develop(graph *frame, const film_job *job);
