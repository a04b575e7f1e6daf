// What the overlay's two files of API share.
#pragma once

#include "api/checks.h"

#include <qianli/overlay.h>

#define REQUIRE_FINITE(overlay, condition) REQUIRE((overlay)->renderer, condition, "a number is NaN or infinite")

static inline ql_screen_size overlay_screen(const ql_overlay *overlay)
{
    return overlay->view ? ql_view_size(overlay->view) : overlay->renderer->window.size;
}

// Keeps the fault under the function's name, and returns false.
static inline bool overlay_fail(ql_overlay *overlay, ql_error *fault, const char *function)
{
    fail_within(fault, "%s", function);
    keep_fault(overlay->renderer, fault);
    return false;
}
