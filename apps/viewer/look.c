#include "viewer/look.h"

const ql_rgba bright_ink = {0.95f, 0.94f, 0.91f, 1};
const ql_rgba dim_ink = {0.68f, 0.69f, 0.7f, 1};
const ql_rgba accent_ink = {1, 0.76f, 0.38f, 1};
const ql_rgba alarm_ink = {1, 0.5f, 0.44f, 1};
const ql_rgba well_color = {1, 1, 1, 0.08f};

static const float text_size = 13;

screen_sheet sheet_of(ql_renderer *renderer)
{
    ql_screen_size size = ql_window_size(renderer);
    float pixels = size.pixels_per_point * size.ui_scale;
    return (screen_sheet){ql_window_overlay(renderer), size.ui_scale, (float)size.width / pixels,
                          (float)size.height / pixels};
}

static ql_rect scaled(const screen_sheet *sheet, ql_rect rect)
{
    return (ql_rect){rect.x * sheet->scale, rect.y * sheet->scale, rect.width * sheet->scale,
                     rect.height * sheet->scale};
}

void sheet_clip(const screen_sheet *sheet, const ql_rect *rect)
{
    ql_rect clip = scaled(sheet, rect ? *rect : (ql_rect){0});
    ql_overlay_clip(sheet->overlay, rect ? &clip : NULL);
}

void sheet_card(const screen_sheet *sheet, ql_rect rect)
{
    ql_overlay_rect(sheet->overlay,
                    &(ql_rect_desc){scaled(sheet, rect), {0.07f, 0.08f, 0.1f, 0.9f}, .radius = 8 * sheet->scale});
}

void sheet_fill(const screen_sheet *sheet, ql_rect rect, ql_rgba color)
{
    ql_overlay_rect(sheet->overlay, &(ql_rect_desc){scaled(sheet, rect), color, .radius = 4 * sheet->scale});
}

void sheet_label(const screen_sheet *sheet, ql_rect rect, float align, const char *text, ql_rgba color)
{
    rect = scaled(sheet, rect);
    ql_overlay_text(sheet->overlay, text,
                    &(ql_text_desc){{rect.x + align * rect.width, rect.y + rect.height / 2},
                                    {align, 0.5f},
                                    text_size * sheet->scale,
                                    .color = color});
}

ql_vec2 sheet_paragraph(const screen_sheet *sheet, ql_rect rect, const char *text, const ql_rgba *color)
{
    rect = scaled(sheet, rect);
    const ql_text_desc style = {{rect.x, rect.y},
                                .size = text_size * sheet->scale,
                                .color = color ? *color : bright_ink,
                                .wrap_width = rect.width};
    ql_vec2 size = (color ? ql_overlay_text : ql_overlay_measure)(sheet->overlay, text, &style);
    return (ql_vec2){size.x / sheet->scale, size.y / sheet->scale};
}

bool sheet_holds(const screen_sheet *sheet, ql_rect rect, ql_vec2 point)
{
    rect = scaled(sheet, rect);
    return point.x >= rect.x && point.y >= rect.y && point.x < rect.x + rect.width && point.y < rect.y + rect.height;
}
