#include "viewer/notice.h"

#include "cli/report.h"

#include <math.h>
#include <stdarg.h>

void notice_say(screen_notice *notice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    notice->is_alarm = false;
    notice->left_s = 4;
}

void notice_alarm(screen_notice *notice, const char *message)
{
    report("", message);
    notice_say(notice, "%s", message);
    notice->is_alarm = true;
    notice->left_s = 12;
}

void notice_show(screen_notice *notice, const screen_sheet *sheet, double step_s)
{
    const float widest = 560;
    if (notice->left_s <= 0)
        return;

    notice->left_s -= step_s;
    ql_rect text = {2 * MARGIN, 0, fminf(widest, sheet->width - 4 * MARGIN), 0};
    ql_vec2 size = sheet_paragraph(sheet, text, notice->text, NULL);
    text.y = sheet->height - 2 * MARGIN - size.y;
    sheet_card(sheet, (ql_rect){MARGIN, text.y - MARGIN, size.x + 2 * MARGIN, size.y + 2 * MARGIN});
    sheet_paragraph(sheet, text, notice->text, notice->is_alarm ? &alarm_ink : &bright_ink);
}
