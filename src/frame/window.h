// The window: its size, the views in it, and showing them.
#pragma once

#include "frame/state.h"

// Asks the window for its size, or takes that of `image` unless it is NULL, and fits the views to it.
void window_measure(ql_renderer *renderer, const ql_vulkan_image *image);

// Gives a view that is in the window its corner and size there.
void window_fit_view(ql_view *view);

void view_set_size(ql_view *view, uint2 size);
ql_screen_size view_screen(const ql_view *view);

// After the frame's views. Returns the picture that is to be shown once the frame is submitted; NULL if none is.
const gpu_bitmap *window_compose(graph *frame, ql_renderer *renderer, const ql_vulkan_image *image);

bool window_show(ql_renderer *renderer, const gpu_bitmap *picture, const ql_vulkan_image *image, ql_error *error);
