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
    graph_image lit;            // As it was drawn, to tell which pixels are unlit. None if none are.
} film_job;

graph_image film_develop(graph *frame, const film_job *job);
