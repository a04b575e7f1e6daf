// Rectangles of pixels, and the boxes that are seen in them.
#pragma once

#include "base/box.h"
#include "shading/view.h"

#define NO_WINDOW ((pixel_window){{INT32_MAX, INT32_MAX}, {-1, -1}})

typedef struct projection {
    const view_shape *shape;
    float4 clip_from_eye[4]; // Rows.
} projection;

static inline bool window_is_empty(pixel_window window)
{
    return window.first.x > window.last.x || window.first.y > window.last.y;
}

static inline pixel_window window_common(pixel_window a, pixel_window b)
{
    return (pixel_window){{MAX(a.first.x, b.first.x), MAX(a.first.y, b.first.y)},
                          {MIN(a.last.x, b.last.x), MIN(a.last.y, b.last.y)}};
}

// Grows a window to hold another, which is not empty. False if it already did.
bool window_grow(pixel_window *window, pixel_window added);
pixel_window window_whole(const view_shape *shape);

// Holds all of the box that is beyond the near plane.
pixel_window window_of_box(const projection *view, const turned_box *box, bool *crosses_near_plane);

// The space that is seen through a window, between two depths.
typedef struct window_frustum {
    ql_point eye;
    float4 planes[6];
} window_frustum;

window_frustum frustum_of_window(const projection *view, pixel_window window, float from_m, float to_m);

// A box_test.
bool frustum_meets(const void *frustum, const ql_bounds *box);
