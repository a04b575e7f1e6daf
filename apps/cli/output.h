// The files that commands write: checked before any slow work, and written whole or not at all.
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/session.h"

#include <jansson.h>
#include <limits.h>

typedef enum picture_format {
    FORMAT_UNKNOWN,
    FORMAT_DISPLAY, // .png and .jpg
    FORMAT_FLOAT,   // .exr and .pfm
} picture_format;

picture_format picture_format_of(const char *path);

// Puts `frame` in place of the %d or %0Nd in the pattern's file name. Every other character stands for itself.
bool frame_path(char path[PATH_MAX], const char *pattern, uint32_t frame, ql_error *error);

// Checks that `picture_path` and the --stats file can be written. Either may be absent.
bool outputs_check(const command_options *options, const char *picture_path, ql_error *error);

// What --stats writes.
json_t *stats_json(const render_session *session, const ql_stats *stats);

// Writes `json` and gives up the caller's reference to it.
bool json_save(json_t *json, const char *path, ql_error *error);

#endif

// A file that is about to be replaced is kept beside itself until the command ends, so that a failure loses nothing.
// Restoring it returns false if there was none.
void output_set_aside(const char *path);
bool output_restore(const char *path);
void output_forget_earlier(const char *path);
