#include "cli/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdarg.h>

void describe_failure(ql_error *error, ql_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void print_plain(FILE *stream, const char *text)
{
    for (; *text; text++) {
        bool is_wide_control = *text == '\xc2' && ((unsigned char)text[1] & 0xe0U) == 0x80; // U+0080 to U+009F.
        text += is_wide_control;
        fputc(is_wide_control || (iscntrl((unsigned char)*text) && *text != '\n') ? '?' : *text, stream);
    }
}

void report(const char *label, const char *message)
{
    flockfile(stderr);
    fprintf(stderr, "qianli: %s", label);
    print_plain(stderr, message);
    fputc('\n', stderr);
    funlockfile(stderr);
}

void report_line(const char *path, size_t line, const char *message)
{
    char text[PATH_MAX + sizeof(ql_error)];
    snprintf(text, sizeof text, "%s:%zu: %s", path, line, message);
    report("", text);
}
