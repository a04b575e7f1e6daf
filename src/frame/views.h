// Cameras as views, and views as batches.
#pragma once

#include "frame/state.h"

// Views of one world that have the same size and settings.
typedef struct view_batch {
    ql_view **views;
    uint32_t count;
} view_batch;

// Moves the views that can be drawn with the first to the front, and returns them.
view_batch views_take_batch(ql_view **views, uint32_t count);

// A batch in one frame.
typedef struct batch_frame {
    view_array views;
    uint32_t samples;      // With more than one, the views of the later samples follow those of the first.
    view_shape *shapes;    // NULL if the frame has failed.
    graph_image *pictures; // Only if they were asked for.
    bool has_cut;
} batch_frame;

batch_frame views_prepare(graph *frame, view_batch batch, float2 jitter_px, uint32_t samples, bool wants_pictures);

// Makes the frame that was just drawn the view's last.
void view_end_frame(ql_view *view);
