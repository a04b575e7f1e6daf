// Text: UTF-8 to lines of glyphs, and those to an overlay's triangles. Lengths are in pixels.
#pragma once

#include "features/overlay/fonts.h"
#include "features/overlay/overlay.h"

enum {
    MOST_TEXT_BYTES = 1 << 20,
    LARGEST_TEXT_PX = 1024,
};

typedef struct text_job {
    font_shelf *fonts;
    uint32_t font; // As for fonts_face.
    const char *text;
    uint32_t length;
    uint32_t size_px;
    float wrap_px; // 0 never wraps.
    float2 at, anchor;
    float4 color;
    bool has_shadow;
} text_job;

// Gives the size of the text's box, and adds the text to the list unless that is NULL.
bool text_set(const text_job *job, overlay_list *list, float2 *size, ql_error *error);
