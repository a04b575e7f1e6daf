// Shows any of the graph's images, or how the geometry was drawn.
#pragma once

#include "base/settings.h"
#include "features/debug/debug_shared.h"
#include "shading/view.h"
#include "shading/visibility.h"

typedef struct debug_settings {
#include "features/debug/settings.def"
} debug_settings;

static inline bool debug_needs_traces(const debug_settings *settings)
{
    return settings->view >= DEBUG_VIEW_OVERDRAW;
}

// Replaces the views' finished pictures, if the settings ask for anything.
void debug_show(graph *frame, const debug_settings *settings, view_array views, visibility seen,
                const graph_image *targets);

// Puts a NaN or an infinity in the middle of the lit picture, if the settings ask for one.
void debug_spoil_pixel(graph *frame, const debug_settings *settings, graph_image color);
