// What the overlay's two files of API share.
#pragma once

#include "api/checks.h"

#include <qianli/overlay.h>

#define REQUIRE_FINITE(overlay, condition) REQUIRE((overlay)->renderer, condition, "a number is NaN or infinite")

static inline ql_screen_size overlay_screen(const ql_overlay *overlay)
{
    return overlay->view ? ql_view_size(overlay->view) : overlay->renderer->window.size;
}
