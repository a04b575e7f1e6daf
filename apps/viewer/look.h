// How the viewer's panels look. Sizes are in plain points, and are scaled here for the display.
#ifndef VIEWER_LOOK_H
#define VIEWER_LOOK_H

#include <qianli/qianli.h>

enum {
    MARGIN = 10,
    ROW_HEIGHT = 22,
};

extern const ql_rgba bright_ink, dim_ink, accent_ink, alarm_ink, well_color;

typedef struct screen_sheet {
    ql_overlay *overlay;
    float scale;
    float width, height;
} screen_sheet;

screen_sheet sheet_of(ql_renderer *renderer);
void sheet_clip(const screen_sheet *sheet, const ql_rect *rect);
void sheet_card(const screen_sheet *sheet, ql_rect rect);
void sheet_fill(const screen_sheet *sheet, ql_rect rect, ql_rgba color);

// One line, in the middle of the rectangle's height. `align` is 0 for its left, and 1 for its right.
void sheet_label(const screen_sheet *sheet, ql_rect rect, float align, const char *text, ql_rgba color);

// Wrapped to the rectangle's width. Returns its size, and draws nothing if `color` is NULL.
ql_vec2 sheet_paragraph(const screen_sheet *sheet, ql_rect rect, const char *text, const ql_rgba *color);

// `point` is the mouse's.
bool sheet_holds(const screen_sheet *sheet, ql_rect rect, ql_vec2 point);

#endif
