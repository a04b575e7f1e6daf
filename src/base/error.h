// Filling errors, and sending messages to the host's log.
#pragma once

#include "base/memory.h"

#include <qianli/renderer.h>

#include <stdarg.h>

// MinGW's printf is C99's, but its compiler checks against Microsoft's unless it is told.
#ifdef __MINGW32__
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

// Puts '?' for each byte that is not UTF-8, or that would control a terminal. Every message is given this.
void text_make_printable(char *text, bool keeps_lines);

// Fills `error`, which may be NULL, and returns false so that callers can `return fail(...)`.
PRINTF_LIKE(3) bool fail(ql_error *error, ql_status status, const char *format, ...);
bool fail_with_list(ql_error *error, ql_status status, const char *format, va_list arguments);

static inline bool fail_memory(ql_error *error)
{
    fail(error, QL_ERROR_MEMORY, "out of memory");
    return false;
}

// Puts "context: " before the message of an error that is already filled. Returns false.
PRINTF_LIKE(2) bool fail_within(ql_error *error, const char *format, ...);

// Hands `kept` on to `error` if it holds a fault. Returns true if it holds none.
bool error_forward(const ql_error *kept, ql_error *error);

typedef struct logger {
    ql_log_function function;
    void *user;
} logger;

PRINTF_LIKE(3) void log_message(const logger *log, ql_log_level level, const char *format, ...);
