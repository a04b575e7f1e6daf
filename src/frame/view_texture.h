// A view's picture as a texture of the library.
#pragma once

#include "frame/state.h"

// Gives the view a black texture, unless it has one.
bool view_texture_open(ql_view *view, ql_error *error);
void view_texture_close(ql_view *view);

// Before a frame uploads the library: makes the texture as large as the view.
bool view_texture_fit(ql_view *view, ql_error *error);

// After the view's picture is finished.
void view_texture_fill(graph *frame, const ql_view *view);
