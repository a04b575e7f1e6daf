// The 2D overlay: rectangles, lines, sprites, text and triangles, laid over a finished picture in the order of the
// calls.
//
// It is immediate: ql_renderer_draw empties every overlay, and a QL_AOV_DISPLAY still empties its view's. Places and
// sizes are in points, from the top left. Colours are sRGB, as in CSS; all zero is white, and alpha 0 is 1.
// Faults are kept for ql_renderer_check. An overlay holds at most a million triangles.
#ifndef QIANLI_OVERLAY_H
#define QIANLI_OVERLAY_H

#include <qianli/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ql_overlay ql_overlay;

// clang-format off
typedef struct ql_font { uint64_t id; } ql_font;
// clang-format on

// Part of the view's picture, so it shows in reads, stills and the view's texture. The view owns it.
QL_API ql_overlay *ql_view_overlay(ql_view *view);

// Over all the views in the window. The renderer owns it.
QL_API ql_overlay *ql_window_overlay(ql_renderer *renderer);

// What is added from now on shows only inside this rectangle. NULL, or the next frame, lifts it.
QL_API void ql_overlay_clip(ql_overlay *overlay, const ql_rect *rect);

typedef struct ql_rect_desc {
    ql_rect rect;
    ql_rgba color;
    float radius; // Of the corners.
    float border; // Above 0, only a rim of this width is drawn, inside the rectangle.
} ql_rect_desc;

QL_API void ql_overlay_rect(ql_overlay *overlay, const ql_rect_desc *desc);

// With round ends.
QL_API void ql_overlay_line(ql_overlay *overlay, ql_vec2 from, ql_vec2 to, float width, ql_rgba color);

typedef struct ql_sprite_desc {
    ql_texture texture; // Make it `exact`, or a GPU may get it block-compressed.
    ql_rect rect;       // With no width and height, a texel is a point.
    ql_rect source;     // In texels. Default: the whole texture.
    ql_rgba color;      // Multiplies it.
    float degrees;      // Clockwise, about its middle.
} ql_sprite_desc;

QL_API void ql_overlay_sprite(ql_overlay *overlay, const ql_sprite_desc *desc);

// Reads a TrueType or OpenType font, or the first of a collection. The second copies its bytes. Zero on failure.
QL_API ql_font ql_font_load(ql_renderer *renderer, const char *path, ql_error *error);
QL_API ql_font ql_font_create(ql_renderer *renderer, const void *bytes, size_t size, ql_error *error);
QL_API void ql_font_destroy(ql_renderer *renderer, ql_font font);

typedef struct ql_text_desc {
    ql_vec2 at;
    ql_vec2
        anchor; // The point of the text's box that lies there, in shares. x also aligns the lines: 0.5 centres them.
    float size; // Of an em. Default: 16, times the screen's `ui_scale`. At most 1,024 pixels.
    ql_rgba color;
    ql_font font;     // Default: the system's sans-serif. Characters that it lacks come from the system's other fonts.
    float wrap_width; // Above 0, lines break at spaces and between Chinese characters to stay within it.
    bool shadow;      // Keeps it legible over a bright picture.
} ql_text_desc;

// UTF-8, of at most a megabyte; a byte that is not shows as U+FFFD. Both return the width and height of its box.
QL_API ql_vec2 ql_overlay_text(ql_overlay *overlay, const char *text, const ql_text_desc *desc);
QL_API ql_vec2 ql_overlay_measure(ql_overlay *overlay, const char *text, const ql_text_desc *desc);

// Laid out as Dear ImGui's ImDrawVert.
typedef struct ql_overlay_vertex {
    ql_vec2 position, uv;
    uint8_t color[4]; // RGBA. Here 0 is 0.
} ql_overlay_vertex;

// The arrays are copied.
typedef struct ql_triangles_desc {
    const ql_overlay_vertex *vertices;
    uint32_t vertex_count;
    const void *indices; // Default: every three vertices are a triangle.
    uint32_t index_count;
    uint32_t index_bytes; // 2 or 4. Default 4.
    ql_texture texture;   // Default: white.
} ql_triangles_desc;

QL_API void ql_overlay_triangles(ql_overlay *overlay, const ql_triangles_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
