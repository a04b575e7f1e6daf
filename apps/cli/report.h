// Failures, and what the program says to the user.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <qianli/qianli.h>

#include <stdio.h>

// Fills `error`. The whole expression is false, so that it can be returned.
#define FAIL(error, status, ...) (describe_failure(error, status, __VA_ARGS__), false)

// The failure that exits with status 2.
#define WRONG_USAGE(error, ...) FAIL(error, QL_ERROR_ARGUMENT, __VA_ARGS__)

#define OUT_OF_MEMORY(error) FAIL(error, QL_ERROR_MEMORY, "Out of memory.")

__attribute__((format(printf, 3, 4))) void describe_failure(ql_error *error, ql_status status, const char *format, ...);

// Prints text that may come from a file, with '?' for each control character, which a terminal would obey.
void print_plain(FILE *stream, const char *text);

// Prints one line on standard error: "qianli: ", `label` and `message`.
void report(const char *label, const char *message);

// The same with a file and a line as the label.
void report_line(const char *path, size_t line, const char *message);

#endif
