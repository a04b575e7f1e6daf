// Reads a JSON Lines file a line at a time, however its lines end.
#ifndef CLI_JOB_LINES_H
#define CLI_JOB_LINES_H

#include <qianli/qianli.h>

#include <stdio.h>

enum {
    LONGEST_LINE_MB = 16
};

typedef struct job_lines {
    const char *path;
    FILE *file;
    char *text; // The line, with no end.
    size_t length;
    size_t number;
} job_lines;

// The caller closes it, also after a failure.
bool lines_open(job_lines *lines, const char *path, ql_error *error);
void lines_close(job_lines *lines);

// Passes over blank ones. False at the end, and after a fault, which it then gives.
bool lines_next(job_lines *lines, ql_error *error);

// Counts the rest, and goes back to the start.
bool lines_count(job_lines *lines, uint64_t *count, ql_error *error);

#endif
