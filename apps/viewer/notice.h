// The line of news at the foot of the window.
#ifndef VIEWER_NOTICE_H
#define VIEWER_NOTICE_H

#include "viewer/look.h"

// Starts zeroed.
typedef struct screen_notice {
    char text[1200];
    bool is_alarm;
    double left_s;
} screen_notice;

__attribute__((format(printf, 2, 3))) void notice_say(screen_notice *notice, const char *format, ...);

// It stays longer, and is printed too.
void notice_alarm(screen_notice *notice, const char *message);

void notice_show(screen_notice *notice, const screen_sheet *sheet, double step_s);

#endif
