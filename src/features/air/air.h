// Lays haze, fog and clouds over solid surfaces, and draws the sky as each view sees it.
#pragma once

#include "base/settings.h"
#include "shading/gbuffer.h"
#include "shading/lighting.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct air_settings {
#include "features/air/settings.def"
} air_settings;

// As air_tiles_shared.h has them.
graph_image air_find_tiles(graph *frame, view_array views, graph_image depth);

typedef struct air_job {
    view_array views;
    visibility seen;
    gbuffer surfaces;
    const lighting *light;
    graph_buffer exposures; // As for lit_picture_create.
} air_job;

void air_apply(graph *frame, const air_job *job, graph_image color);
