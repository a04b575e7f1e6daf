// Stills and read-back.
#pragma once

#include "frame/frame.h"

uint32_t capture_channels(ql_aov aov, bool has_alpha);

// None is listed twice.
typedef struct aov_list {
    const ql_aov *items;
    uint32_t count;
} aov_list;

// The views are of one renderer. The pictures start empty; after a failure the caller frees them.
bool capture_stills(ql_view *const *views, uint32_t count, aov_list aovs, ql_picture *pictures, ql_error *error);

// The view must have a picture.
// Starts to bring the view's picture back. read_finish waits for it, and ends the read whether or not it succeeds.
bool read_start(ql_view *view, pending_read *read, ql_error *error);
bool read_finish(gpu *device, pending_read *read, ql_picture *picture, ql_error *error);
