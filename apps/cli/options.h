// The options of all commands: their parsing and their help, which one table gives.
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
    FOR_BATCH = 1 << 8,
    FOR_JOBS = 1 << 9,
    FOR_LINE = 1 << 10, // Not a command: a line of a batch.
    FOR_BAKE = 1 << 11,

    FOR_FRAMES = FOR_RENDER | FOR_BENCH,
    FOR_DRAWING = FOR_FRAMES | FOR_VIEW,
    FOR_SCENES = FOR_DRAWING | FOR_INFO | FOR_PACK | FOR_BAKE,
    FOR_PRODUCTS = FOR_RENDER | FOR_LINE,
    FOR_LOOKS = FOR_DRAWING | FOR_BATCH | FOR_LINE,
    FOR_IMPORTS = FOR_SCENES | FOR_BATCH,
    FOR_ALL = FOR_IMPORTS | FOR_JOBS | FOR_DEVICES | FOR_SETTINGS | FOR_SCHEMA,
} command_bit;

typedef struct assignment {
    const char *key, *value;
} assignment;

enum {
    AOV_KINDS = QL_AOV_VELOCITY + 1,
    MOST_PICTURES = 8, // Files, for one frame.
};

// None is listed twice. In options, QL_AOV_DISPLAY stands for colour of either kind.
typedef struct aov_list {
    ql_aov items[AOV_KINDS];
    uint32_t count;
} aov_list;

typedef struct picture_order {
    const char *path;
    aov_list aovs;
} picture_order;

// Text points into the program's arguments, and is NULL where the option was not given.
typedef struct command_options {
    const char *scene;      // Or the file or folder that `batch` or `jobs` reads.
    bool plays;             // `view` was given no scene.
    const char *world_text; // A batch's line holds a world, and `scene` only says where that lies.
    const char *output_path;
    const char *stats_path;
    const char *late_model;
    const char *set_name; // Of a bake's lighting set.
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

    uint32_t shard, shard_count;
    uint32_t view_count, seed;
    float fit_m;

    aov_list aovs;
    picture_order also[MOST_PICTURES - 1];
    uint32_t also_count;
    const char *labels_path, *class_name;

    const char *preset;
    assignment *settings;
    uint32_t setting_count;

    const char *root, *cache_folder;
    uint32_t cache_limit_mb, budget_mb;
    ql_compression compression;
    ql_load_desc load;

    bool no_cache, turn_sun, validate, json, stills, resume, help;
} command_options;

// Reads a command's arguments, of which the first is its name. The caller frees the options, also after a failure.
bool options_parse(command_options *options, command_bit command, int count, char **arguments, ql_error *error);
void options_free(command_options *options);

// Sets the option of a batch's line that has this name. `text`, which is NULL for a switch, must outlast the options.
bool options_set(command_options *options, const char *name, char *text, ql_error *error);

// The checks of options_parse that concern several options.
bool options_check(const command_options *options, ql_error *error);

// The caller frees the copy, also after a failure. It shares the original's text.
bool options_copy(command_options *copy, const command_options *options, ql_error *error);

// What --set last gave the key, or NULL.
const char *options_setting(const command_options *options, const char *key);

// This shard's part of `count` things, from `*first` up to `*end`.
void options_share(const command_options *options, uint64_t count, uint64_t *first, uint64_t *end);

const char *aov_name(ql_aov aov);

// Where it is in the list, or the list's count.
uint32_t aov_place(const aov_list *list, ql_aov aov);

void options_print_help(command_bit command);

#endif
