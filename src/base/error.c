// Filling errors, and sending messages to the host's log.
#include "base/error.h"

#include <stdio.h>

bool fail_with_list(ql_error *error, ql_status status, const char *format, va_list arguments)
{
    if (error) {
        error->status = status;
        vsnprintf(error->message, sizeof error->message, format, arguments);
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
    log->function(log->user, level, message);
}
