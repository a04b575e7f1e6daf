// Users' shaders between frames: reloading them, and showing why one did not.
#pragma once

#include "frame/state.h"

void user_shaders_init(ql_renderer *renderer);

// Before a frame. A still `is_patient`: it waits for the newest text of each.
void user_shaders_update(ql_renderer *renderer, bool is_patient);

// Adds the error of a reload that stands failed, if there is one, to the window's overlay.
void user_shaders_show_error(ql_renderer *renderer);
