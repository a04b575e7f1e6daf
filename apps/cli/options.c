#include "cli/options.h"

#include "cli/report.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 16384,
    MOST_FRAMES = 1000000,
    FIRST_OPTION_CODE = 256, // Past every letter, which getopt returns as itself.
};

// Reads exactly `count` finite numbers with `separator` between them. Spaces may stand round each.
static bool read_numbers(const char *text, char separator, double *numbers, int count)
{
    for (int i = 0; i < count; i++) {
        text += strspn(text, " ");

        // strtod alone would take "0x480" for one hexadecimal number, and "nan" for a number too.
        const char *decimal_end = text + strspn(text, "0123456789+-.eE");
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || end != decimal_end || !isfinite(numbers[i]))
            return false;

        text = end + strspn(end, " ");
        if (tolower((unsigned char)*text) != (i + 1 < count ? separator : '\0'))
            return false;
        text++;
    }
    return true;
}

static bool read_whole_numbers(const char *text, char separator, uint32_t *numbers, int count, uint32_t most)
{
    double read[2];
    if (!read_numbers(text, separator, read, count))
        return false;

    for (int i = 0; i < count; i++) {
        if (read[i] < 0 || read[i] > most || read[i] != floor(read[i]))
            return false;
        numbers[i] = (uint32_t)read[i];
    }
    return true;
}

static bool read_point(const char *text, ql_point *point)
{
    double parts[3];
    if (!read_numbers(text, ',', parts, 3))
        return false;

    *point = (ql_point){parts[0], parts[1], parts[2]};
    return true;
}

static bool read_size(command_options *options, const char *text)
{
    uint32_t sides[2];
    if (!read_whole_numbers(text, 'x', sides, 2, LARGEST_SIDE))
        return false;

    options->width = sides[0];
    options->height = sides[1];
    return sides[0] > 0 && sides[1] > 0;
}

static bool read_fov(command_options *options, const char *text)
{
    double degrees = 0;
    if (!read_numbers(text, '\0', &degrees, 1) || degrees < 0.01 || degrees > 179)
        return false;

    options->fov_degrees = (float)degrees;
    return true;
}

static bool read_frame_range(command_options *options, const char *text)
{
    uint32_t ends[2];
    if (!read_whole_numbers(text, ':', ends, 2, MOST_FRAMES))
        return false;

    options->is_sequence = true;
    options->first_frame = ends[0];
    options->last_frame = ends[1];
    options->timed_frames = ends[1] - ends[0] + 1;
    return ends[0] <= ends[1];
}

static bool read_frame_count(command_options *options, const char *text)
{
    if (strchr(text, ':'))
        return read_frame_range(options, text);
    return read_whole_numbers(text, '\0', &options->timed_frames, 1, MOST_FRAMES) && options->timed_frames > 0;
}

// The place of `text` among the names, or -1.
static int find_name(const char *text, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(text, names[i]) == 0)
            return (int)i;
    return -1;
}

static bool read_aov(command_options *options, const char *text)
{
    static const char *const names[] = {
        [QL_AOV_DISPLAY] = "color", [QL_AOV_DEPTH] = "depth", [QL_AOV_NORMAL] = "normal",
        [QL_AOV_ALBEDO] = "albedo", [QL_AOV_ID] = "id",       [QL_AOV_VELOCITY] = "velocity",
    };
    int found = find_name(text, names, sizeof names / sizeof names[0]);
    options->aov = (ql_aov)found;
    return found >= 0;
}

static bool read_compression(command_options *options, const char *text)
{
    static const char *const names[] = {
        [QL_COMPRESSION_AUTO] = "auto", [QL_COMPRESSION_OFF] = "off", [QL_COMPRESSION_ON] = "on"};
    int found = find_name(text, names, sizeof names / sizeof names[0]);
    options->compression = (ql_compression)found;
    return found >= 0;
}

// Cuts `text` in two at its first '='.
static bool read_assignment(command_options *options, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return false;

    *equals = '\0';
    options->settings[options->setting_count++] = (assignment){text, equals + 1};
    return true;
}

typedef enum option_id {
    OPTION_OUTPUT,
    OPTION_LAST_FRAME,
    OPTION_PACK,
    OPTION_SIZE,
    OPTION_DEVICE,
    OPTION_CAMERA,
    OPTION_ANIMATION,

    OPTION_EYE,
    OPTION_TARGET,
    OPTION_FOV,
    OPTION_TIME,
    OPTION_FRAME_RANGE,
    OPTION_FRAME_COUNT,
    OPTION_FPS,
    OPTION_PRESET,
    OPTION_SET,
    OPTION_LIGHT_SCALE,
    OPTION_EMISSION_SCALE,
    OPTION_STREAM,
    OPTION_BUDGET,
    OPTION_AOV,
    OPTION_STATS,
    OPTION_ROOT,
    OPTION_CACHE,
    OPTION_CACHE_LIMIT,
    OPTION_NO_CACHE,
    OPTION_COMPRESS,
    OPTION_TURN_SUN,
    OPTION_LOAD,
    OPTION_VALIDATE,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT,
} option_id;

typedef struct option_info {
    command_bit commands;
    const char *name;
    const char *value; // NULL for a switch.
    const char *help;  // Also says what is expected, when a value is refused.
    char letter;
} option_info;

static const option_info option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {FOR_RENDER, "output", "FILE", "A .png, .jpg, .exr or .pfm file", 'o'},
    [OPTION_LAST_FRAME] = {FOR_BENCH, "output", "FILE", "A .png or .jpg file for the last frame", 'o'},
    [OPTION_PACK] = {FOR_PACK, "output", "FILE", "A .qlpack file", 'o'},
    [OPTION_SIZE] = {FOR_DRAWING, "size", "WxH", "1 to 16384 pixels each way. Default: 1280x720", 0},
    [OPTION_DEVICE] = {FOR_DRAWING | FOR_INFO, "device", "INDEX|UUID|cpu", "One of `qianli devices`. Default: the best",
                       0},
    [OPTION_CAMERA] = {FOR_DRAWING, "camera", "NAME", "A camera of the scene. Default: its first", 0},
    [OPTION_ANIMATION] = {FOR_DRAWING, "animation", "NAME", "A model's clip, its number, or `none`. Default: its first",
                          0},
    [OPTION_EYE] = {FOR_DRAWING, "eye", "X,Y,Z", "Where the camera is, in metres", 0},
    [OPTION_TARGET] = {FOR_DRAWING, "target", "X,Y,Z", "What the camera looks at, in metres", 0},
    [OPTION_FOV] = {FOR_DRAWING, "fov", "DEGREES", "The vertical field of view, 0.01 to 179", 0},
    [OPTION_TIME] = {FOR_DRAWING, "time", "SECONDS", "The time of frame 0. Default: 0", 0},
    [OPTION_FRAME_RANGE] = {FOR_RENDER, "frames", "FIRST:LAST", "Rising numbers from 0 to 1000000; FILE holds %04d", 0},
    [OPTION_FRAME_COUNT] = {FOR_BENCH, "frames", "N|FIRST:LAST", "Frames to time, 1 to 1000000. Default: 100", 0},
    [OPTION_FPS] = {FOR_FRAMES, "fps", "N", "Frames a second, at least 0.001. Default: 60", 0},
    [OPTION_PRESET] = {FOR_DRAWING, "preset", "NAME", "low, medium, high (default), ultra or reference", 0},
    [OPTION_SET] = {FOR_DRAWING, "set", "KEY=VALUE", "One of `qianli settings`. Repeatable", 0},
    [OPTION_LIGHT_SCALE] = {FOR_DRAWING, "light-scale", "N", "Multiplies a file's lights, by 0 to 1e12", 0},
    [OPTION_EMISSION_SCALE] = {FOR_DRAWING, "emission-scale", "N", "Multiplies a file's emission, by 0 to 1e12", 0},
    [OPTION_STREAM] = {FOR_DRAWING, "stream", NULL, "Loads a model's meshes and mips only as they are needed", 0},
    [OPTION_BUDGET] = {FOR_DRAWING, "budget", "MB", "GPU memory for models, at least 1. Default: 3/4 of a GPU's", 0},
    [OPTION_AOV] = {FOR_RENDER, "aov", "NAME", "color (default), depth, normal, albedo, id or velocity", 0},
    [OPTION_STATS] = {FOR_FRAMES, "stats", "FILE", "A file for timings and counts, as JSON", 0},
    [OPTION_ROOT] = {FOR_SCENES, "root", "FOLDER", "Lets the scene refer to files anywhere inside this folder", 0},
    [OPTION_CACHE] = {FOR_SCENES, "cache", "FOLDER", "Where imports are kept. Default: ~/.cache/qianli", 0},
    [OPTION_CACHE_LIMIT] = {FOR_SCENES, "cache-limit", "MB", "The cache's size, at least 1. Default: 4096", 0},
    [OPTION_NO_CACHE] = {FOR_SCENES, "no-cache", NULL, "Neither reads nor writes the cache", 0},
    [OPTION_COMPRESS] = {FOR_SCENES, "compress", "auto|on|off",
                         "Block-compresses textures. Default: on a GPU, and in a pack", 0},
    [OPTION_TURN_SUN] = {FOR_BENCH, "turn-sun", NULL, "Turns a demo's sun every frame", 0},
    [OPTION_LOAD] = {FOR_BENCH, "load", "FILE", "Then times the frames while this model loads and appears", 0},
    [OPTION_VALIDATE] = {FOR_DRAWING, "validate", NULL, "Runs Vulkan's validation layers; a finding is a failure", 0},
    [OPTION_JSON] = {FOR_INFO, "json", NULL, "Prints JSON", 0},
    [OPTION_HELP] = {FOR_ALL, "help", NULL, "Prints this", 'h'},
};

static bool read_text(const char **field, const char *text)
{
    *field = text;
    return text[0] != '\0';
}

static bool read_scale(float *field, char *text)
{
    double scale = 0;
    bool is_valid = read_numbers(text, '\0', &scale, 1) && scale >= 0 && scale <= 1e12;
    *field = is_valid && (float)scale > 0 ? (float)scale : QL_NONE;
    return is_valid;
}

static bool read_value(command_options *options, option_id id, char *text)
{
    switch (id) {
    case OPTION_OUTPUT:
    case OPTION_LAST_FRAME:
    case OPTION_PACK:
        return read_text(&options->output_path, text);
    case OPTION_SIZE:
        return read_size(options, text);
    case OPTION_DEVICE:
        return read_text(&options->device, text);
    case OPTION_ANIMATION:
        return read_text(&options->animation, text);
    case OPTION_CAMERA:
        return read_text(&options->camera_name, text);
    case OPTION_EYE:
        options->has_eye = true;
        return read_point(text, &options->eye);
    case OPTION_TARGET:
        options->has_target = true;
        return read_point(text, &options->target);
    case OPTION_FOV:
        return read_fov(options, text);
    case OPTION_TIME:
        return read_numbers(text, '\0', &options->time_s, 1);
    case OPTION_FRAME_RANGE:
        return read_frame_range(options, text);
    case OPTION_FRAME_COUNT:
        return read_frame_count(options, text);
    case OPTION_FPS:
        return read_numbers(text, '\0', &options->frames_per_s, 1) && options->frames_per_s >= 0.001;
    case OPTION_PRESET:
        return read_text(&options->preset, text) && ql_setting_check("preset", text, NULL);
    case OPTION_SET:
        return read_assignment(options, text);
    case OPTION_LIGHT_SCALE:
        return read_scale(&options->load.light_scale, text);
    case OPTION_EMISSION_SCALE:
        return read_scale(&options->load.emission_scale, text);
    case OPTION_AOV:
        return read_aov(options, text);
    case OPTION_LOAD:
        return read_text(&options->late_model, text);
    case OPTION_STATS:
        return read_text(&options->stats_path, text);
    case OPTION_ROOT:
        return read_text(&options->root, text);
    case OPTION_CACHE:
        return read_text(&options->cache_folder, text);
    case OPTION_CACHE_LIMIT:
        return read_whole_numbers(text, '\0', &options->cache_limit_mb, 1, UINT32_MAX) && options->cache_limit_mb > 0;
    case OPTION_BUDGET:
        return read_whole_numbers(text, '\0', &options->budget_mb, 1, UINT32_MAX) && options->budget_mb > 0;
    case OPTION_COMPRESS:
        return read_compression(options, text);
    default:
        return false;
    }
}

static bool read_option(command_options *options, option_id id, char *text, ql_error *error)
{
    options->turn_sun |= id == OPTION_TURN_SUN;
    options->load.stream |= id == OPTION_STREAM;
    options->validate |= id == OPTION_VALIDATE;
    options->no_cache |= id == OPTION_NO_CACHE;
    options->json |= id == OPTION_JSON;
    options->help |= id == OPTION_HELP;

    const option_info *info = &option_table[id];
    if (!info->value || read_value(options, id, text))
        return true;
    return WRONG_USAGE(error, "--%s takes %s, not \"%s\". %s.", info->name, info->value, text, info->help);
}

// What getopt_long returns for the option.
static int option_code(option_id id)
{
    return option_table[id].letter ? option_table[id].letter : FIRST_OPTION_CODE + (int)id;
}

// OPTION_COUNT if the command has no such option.
static option_id find_option(command_bit command, int code)
{
    option_id id = 0;
    while (id < OPTION_COUNT && !(option_table[id].commands & command && option_code(id) == code))
        id++;
    return id;
}

static bool read_scene(command_options *options, command_bit command, const char *text, ql_error *error)
{
    if (options->scene || !(command & FOR_SCENES))
        return WRONG_USAGE(error, "\"%s\" is one argument too many.", text);

    options->scene = text;
    return true;
}

static bool read_arguments(command_options *options, command_bit command, int count, char **arguments, ql_error *error)
{
    struct option known[OPTION_COUNT + 1] = {0};
    int known_count = 0;
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (option_table[id].commands & command)
            known[known_count++] =
                (struct option){option_table[id].name, option_table[id].value != NULL, NULL, option_code(id)};

    // The leading '-' returns other arguments in their place, as code 1. The ':' leaves the messages to us.
    for (int at = optind, code; (code = getopt_long(count, arguments, "-:ho:", known, NULL)) != -1; at = optind) {
        option_id id = find_option(command, code);
        if (code == ':')
            return WRONG_USAGE(error, "%s needs a value.", arguments[at]);
        if (code != 1 && id == OPTION_COUNT)
            return WRONG_USAGE(error, "%s has no option %s. `qianli %s --help` lists its options.", arguments[0],
                               arguments[at], arguments[0]);
        if (!(code == 1 ? read_scene(options, command, optarg, error) : read_option(options, id, optarg, error)))
            return false;
    }

    for (int after_dashes = optind; after_dashes < count; after_dashes++)
        if (!read_scene(options, command, arguments[after_dashes], error))
            return false;
    return true;
}

static bool check_together(const command_options *options, command_bit command, ql_error *error)
{
    if (command & FOR_SCENES && !options->scene)
        return WRONG_USAGE(error, "Name a scene: a .gltf, .glb, .qlpack or .world.json file, or demo:NAME.");

    ql_point eye = options->eye;
    ql_point target = options->target;
    if (options->has_eye && options->has_target && eye.x == target.x && eye.y == target.y && eye.z == target.z)
        return WRONG_USAGE(error, "--eye and --target are the same point, so the camera has no direction.");

    for (uint32_t i = 0; i < options->setting_count; i++)
        if (!ql_setting_check(options->settings[i].key, options->settings[i].value, error))
            return false;
    return true;
}

bool options_parse(command_options *options, command_bit command, int count, char **arguments, ql_error *error)
{
    *options = (command_options){.width = 1280, .height = 720, .frames_per_s = 60, .timed_frames = 100};
    options->settings = calloc((size_t)count, sizeof *options->settings);
    if (!options->settings)
        return FAIL(error, QL_ERROR_MEMORY, "Out of memory.");

    if (!read_arguments(options, command, count, arguments, error))
        return false;
    if (command == FOR_VIEW && !options->scene)
        options->scene = "demo:town";
    return options->help || check_together(options, command, error);
}

void options_free(command_options *options)
{
    free(options->settings);
}

void options_print_help(command_bit command)
{
    for (const option_info *info = option_table; info < option_table + OPTION_COUNT; info++) {
        if (!(info->commands & command))
            continue;

        int column = info->letter ? printf("  -%c, ", info->letter) : printf("      ");
        column += printf("--%s %s", info->name, info->value ? info->value : "");
        printf("%*s%s\n", 32 - column, "", info->help);
    }
}
