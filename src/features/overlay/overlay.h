// An overlay: a list of 2D triangles that the hardware paints in one draw. Lengths here are in pixels.
#pragma once

#include "features/overlay/overlay_shared.h"
#include "scene/library.h"

enum {
    MOST_OVERLAY_TRIANGLES = 1000000,
    REMEMBERED_GLYPHS = 1024,
};

// A glyph whose coverage the list already holds.
typedef struct held_glyph {
    uint64_t key;
    uint32_t first_byte;
} held_glyph;

// Starts zeroed.
typedef struct overlay_list {
    ARRAY(overlay_vertex) vertices;
    ARRAY(overlay_brush) brushes;
    ARRAY(uint8_t) coverage;
    held_glyph *glyphs; // REMEMBERED_GLYPHS of them, by their keys' hashes; NULL before the first text.
    bool is_clipped;
    float4 clip;
} overlay_list;

// A rectangle that may be turned.
typedef struct overlay_quad {
    float2 centre, half_size;
    float2 across; // The direction of its width.
    float4 uvs;    // At its top left and bottom right.
    uint32_t color;
} overlay_quad;

// Makes room for that many triangles and one brush. The calls that add things need it.
bool overlay_reserve(overlay_list *list, uint32_t triangle_count, ql_error *error);

// These return the brush's index. The list keeps the texture, which is a library index, until it is emptied.
uint32_t overlay_add_brush(overlay_list *list, overlay_brush brush);
uint32_t overlay_add_texture_brush(overlay_list *list, library *assets, uint32_t texture, float4 uv_limits);

void overlay_add_quad(overlay_list *list, overlay_quad quad, uint32_t brush);

// A rounded box with smooth edges. The quad's `uvs` are not used.
void overlay_add_box(overlay_list *list, overlay_quad quad, float radius, float border);

void overlay_paint(graph *frame, const overlay_list *list, const library *assets, graph_image canvas);
void overlay_empty(overlay_list *list, library *assets);
void overlay_free(overlay_list *list, library *assets);
