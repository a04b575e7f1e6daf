// A renderer's fonts: the host's, and the system's, which Fontconfig finds. FreeType draws and caches their glyphs.
#pragma once

#include "base/pool.h"
#include "base/system.h"

typedef struct font_face font_face;

// Starts zeroed. The libraries are started at the first use.
typedef struct font_shelf {
    struct font_libraries *libraries;
    pool fonts; // Of pointers to the host's faces.
} font_shelf;

// Lengths are in pixels.
typedef struct glyph {
    const font_face *face;
    uint32_t index;
    uint64_t key; // Differs between any two pictures, and is never 0.
    float advance;
    int32_t left, top; // Of its picture, from the pen; `top` is upward.
    uint32_t width, height;
    const uint8_t *coverage; // Until the next call.
} glyph;

typedef struct line_metrics {
    float ascent, height;
} line_metrics;

// Takes the bytes over. Returns the font's index in the pool, or NO_INDEX.
uint32_t fonts_add(font_shelf *shelf, byte_buffer file, ql_error *error);
void fonts_remove(font_shelf *shelf, uint32_t index);
void fonts_free(font_shelf *shelf);

// The host's font of that index, or with NO_INDEX the system's sans-serif. NULL on failure.
const font_face *fonts_face(font_shelf *shelf, uint32_t index, ql_error *error);
bool fonts_measure(font_shelf *shelf, const font_face *face, uint32_t size_px, line_metrics *metrics, ql_error *error);

// From `face`, or else from the first of the system's fonts that has the character.
bool fonts_glyph(font_shelf *shelf, const font_face *face, uint32_t character, uint32_t size_px, glyph *found,
                 ql_error *error);
float fonts_kerning(font_shelf *shelf, const glyph *before, const glyph *after, uint32_t size_px);
