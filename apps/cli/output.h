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
    FORMAT_VIDEO,   // .mp4
} picture_format;

picture_format picture_format_of(const char *path);

// Puts `frame` in place of the %d or %0Nd in the pattern's file name. Every other character stands for itself.
bool frame_path(char path[PATH_MAX], const char *pattern, uint32_t frame, ql_error *error);

bool has_ending(const char *path, const char *ending);
bool is_same_file(const char *first, const char *second);

// One name for a file that need not exist yet, however the way to its folder is spelt, if that exists.
void output_full_name(const char *path, char name[PATH_MAX]);

// Checks that a file can be written there, and that it would not replace the scene.
bool output_check(const char *path, const char *scene, ql_error *error);

// Makes the folders on the way to a file. output_check tells whether that worked.
void output_make_folders(const char *path);

// Checks that `picture_path` and the --stats file can be written. Either may be absent.
bool outputs_check(const command_options *options, const char *picture_path, ql_error *error);

json_t *point_json(ql_point point);

// What --stats writes.
json_t *stats_json(const render_session *session, const ql_stats *stats);

bool json_write(const json_t *json, const char *path, int digits, ql_error *error);

// Writes `json` whole or not at all, and gives up the caller's reference to it.
bool json_save(json_t *json, const char *path, ql_error *error);

#endif
