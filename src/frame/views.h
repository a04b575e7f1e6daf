// Cameras as views, and views as batches.
#pragma once

#include "frame/state.h"

// Views of one world that have the same size and settings.
typedef struct view_batch {
    ql_view **views;
    uint32_t count;
} view_batch;

// Whether real-time frames draw it.
bool view_is_drawn(const ql_view *view);

// Its camera, at its full size.
view_shape view_shape_of(const ql_view *view);

// What its terrain and plants are chosen by, in place of lod.error_px.
float view_land_error_px(const ql_view *view);

// Of a finished picture.
gpu_bitmap_desc picture_desc(uint2 size);

// Moves the views that can be drawn with the first to the front, and returns them.
view_batch views_take_batch(ql_view **views, uint32_t count);

// How a batch is to be drawn.
typedef struct view_sampling {
    bool is_real_time; // Then the views' own settings may shrink and jitter them.
    float2 jitter_px;
    uint32_t samples;
    bool is_shown; // It ends in the views' finished pictures.
} view_sampling;

// A batch in one frame.
typedef struct batch_frame {
    view_array views;        // As they are drawn, which is at `scale` times their size.
    uint32_t samples;        // With more than one, the views of the later samples follow those of the first.
    view_shape *shapes;      // As they are drawn. NULL if the frame has failed.
    view_shape *full_shapes; // For what must not change with the scale.
    graph_image *pictures;   // Only if they are shown.
    graph_image *targets;    // What is developed: the pictures, or smaller ones that are then stretched to them.
    float scale;
    bool is_temporal, is_stretched, is_shown, has_cut;
} batch_frame;

batch_frame views_prepare(graph *frame, view_batch batch, const view_sampling *sampling);

// The share of its width and height that the view's next real-time frame is drawn at.
float view_scale(const ql_view *view);

// These make what was just drawn the view's last frame. `gpu_ms` is the time of the newest frame that has finished.
void view_end_frame(ql_view *view, double gpu_ms);
void view_end_still(ql_view *view, bool is_lit);
