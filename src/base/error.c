// Filling errors, and sending messages to the host's log.
#include "base/error.h"

#include <stdio.h>

// The bytes in the character at `text`; 0 if it is not UTF-8, or is a control or reorders the text round it.
static size_t printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;

    size_t length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0u) != 0x80)
            return 0;
        code = code << 6u | (text[i] & 0x3fu);
    }

    const uint32_t least[] = {0xa0, 0x800, 0x10000};
    bool valid = code >= least[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return valid && !reorders ? length : 0;
}

void text_make_printable(char *text, bool keeps_lines)
{
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0 && !(keeps_lines && *text == '\n'))
            *text = '?';
        text += length + (length == 0);
    }
}

bool fail_with_list(ql_error *error, ql_status status, const char *format, va_list arguments)
{
    if (error) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
        text_make_printable(error->message, true);
    }
    return false;
}

bool fail(ql_error *error, ql_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_within(ql_error *error, const char *format, ...)
{
    if (!error)
        return false;

    ql_error cause = *error;
    ql_error context;
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&context, cause.status, format, arguments);
    va_end(arguments);
    return fail(error, cause.status, "%s: %s", context.message, cause.message);
}

bool error_forward(const ql_error *kept, ql_error *error)
{
    if (kept->status != QL_OK && error)
        *error = *kept;
    return kept->status == QL_OK;
}

void log_message(const logger *log, ql_log_level level, const char *format, ...)
{
    if (!log || !log->function)
        return;

    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message, true);
    log->function(log->user, level, message);
}
