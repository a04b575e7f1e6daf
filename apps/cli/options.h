// The options of all commands: one table that gives both their parsing and their help.
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <qianli/qianli.h>

// One bit a command, so that an option can say which commands take it.
typedef enum command_bit {
    FOR_RENDER = 1 << 0,
    FOR_BENCH = 1 << 1,
    FOR_INFO = 1 << 2,
    FOR_DEVICES = 1 << 3,
    FOR_SETTINGS = 1 << 4,
    FOR_VIEW = 1 << 5,
    FOR_PACK = 1 << 6,
    FOR_SCHEMA = 1 << 7,

    FOR_FRAMES = FOR_RENDER | FOR_BENCH,
    FOR_DRAWING = FOR_FRAMES | FOR_VIEW,
    FOR_SCENES = FOR_DRAWING | FOR_INFO | FOR_PACK,
    FOR_ALL = FOR_SCENES | FOR_DEVICES | FOR_SETTINGS | FOR_SCHEMA,
} command_bit;

typedef struct assignment {
    const char *key, *value;
} assignment;

// Text points into the program's arguments, and is NULL where the option was not given.
typedef struct command_options {
    const char *scene;
    const char *output_path;
    const char *stats_path;
    const char *late_model;
    const char *device;
    uint32_t width, height;

    const char *camera_name, *animation;
    bool has_eye, has_target;
    ql_point eye, target;
    float fov_degrees; // 0 keeps the camera's own.

    double time_s;
    double frames_per_s;
    bool is_sequence;
    uint32_t first_frame, last_frame;
    uint32_t timed_frames;

    ql_aov aov; // QL_AOV_DISPLAY stands for colour of either kind.
    const char *preset;
    assignment *settings;
    uint32_t setting_count;

    const char *root, *cache_folder;
    uint32_t cache_limit_mb, budget_mb;
    ql_compression compression;
    ql_load_desc load;

    bool no_cache, turn_sun, validate, json, help;
} command_options;

// Reads a command's arguments, of which the first is its name. The caller frees the options, also after a failure.
bool options_parse(command_options *options, command_bit command, int count, char **arguments, ql_error *error);
void options_free(command_options *options);

void options_print_help(command_bit command);

#endif
