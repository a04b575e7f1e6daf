#include "cli/options.h"

#include "cli/numbers.h"
#include "cli/option_table.h"
#include "cli/report.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 16384,
    MOST_FRAMES = 1000000,
    FIRST_OPTION_CODE = 256, // Past every letter, which getopt returns as itself.
};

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

static const char *const aov_names[] = {
    [QL_AOV_DISPLAY] = "color", [QL_AOV_DEPTH] = "depth", [QL_AOV_NORMAL] = "normal",
    [QL_AOV_ALBEDO] = "albedo", [QL_AOV_ID] = "id",       [QL_AOV_VELOCITY] = "velocity",
};

const char *aov_name(ql_aov aov)
{
    return aov_names[aov == QL_AOV_RADIANCE ? QL_AOV_DISPLAY : aov];
}

uint32_t aov_place(const aov_list *list, ql_aov aov)
{
    uint32_t place = 0;
    while (place < list->count && list->items[place] != aov)
        place++;
    return place;
}

// The names are the first `length` bytes.
static bool read_aovs(aov_list *list, const char *text, size_t length)
{
    char names[128];
    snprintf(names, sizeof names, "%.*s", (int)length, text);

    *list = (aov_list){0};
    for (char *rest = NULL, *name = strtok_r(names, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        int found = find_name(name, aov_names, AOV_KINDS);
        if (found < 0 || aov_place(list, (ql_aov)found) < list->count)
            return false;
        list->items[list->count++] = (ql_aov)found;
    }
    return list->count > 0 && length < sizeof names;
}

static bool read_also(command_options *options, const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || !equals[1] || options->also_count == MOST_PICTURES - 1)
        return false;

    picture_order *order = &options->also[options->also_count++];
    order->path = equals + 1;
    return read_aovs(&order->aovs, text, (size_t)(equals - text));
}

static bool read_shard(command_options *options, const char *text)
{
    uint32_t parts[2];
    if (!read_whole_numbers(text, '/', parts, 2, MOST_FRAMES))
        return false;

    options->shard = parts[0];
    options->shard_count = parts[1];
    return parts[0] < parts[1];
}

static bool read_fit(command_options *options, const char *text)
{
    double metres = 0;
    if (!read_numbers(text, '\0', &metres, 1) || metres < 0.001 || metres > 100000)
        return false;

    options->fit_m = (float)metres;
    return true;
}

static bool read_compression(command_options *options, const char *text)
{
    static const char *const names[] = {
        [QL_COMPRESSION_AUTO] = "auto", [QL_COMPRESSION_OFF] = "off", [QL_COMPRESSION_ON] = "on"};
    int found = find_name(text, names, sizeof names / sizeof names[0]);
    options->compression = (ql_compression)found;
    return found >= 0;
}

static bool add_setting(command_options *options, assignment setting)
{
    assignment *longer = realloc(options->settings, (options->setting_count + 1) * sizeof *longer);
    if (!longer)
        return false;

    options->settings = longer;
    longer[options->setting_count++] = setting;
    return true;
}

// Cuts `text` in two at its first '='.
static bool read_assignment(command_options *options, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return false;

    *equals = '\0';
    return add_setting(options, (assignment){text, equals + 1});
}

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
    case OPTION_BAKE_FOLDER:
    case OPTION_JOB_LIST:
        return read_text(&options->output_path, text);
    case OPTION_SIZE:
    case OPTION_JOB_SIZE:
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
    case OPTION_JOB_AOV:
        return read_aovs(&options->aovs, text, strlen(text));
    case OPTION_ALSO:
        return read_also(options, text);
    case OPTION_SET_NAME:
        return read_text(&options->set_name, text);
    case OPTION_LABELS:
        return read_text(&options->labels_path, text);
    case OPTION_CLASS:
        return read_text(&options->class_name, text);
    case OPTION_FIT:
        return read_fit(options, text);
    case OPTION_SHARD:
        return read_shard(options, text);
    case OPTION_VIEWS:
        return read_whole_numbers(text, '\0', &options->view_count, 1, MOST_FRAMES) && options->view_count > 0;
    case OPTION_SEED:
        return read_whole_numbers(text, '\0', &options->seed, 1, UINT32_MAX);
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
    options->stills |= id == OPTION_STILLS;
    options->resume |= id == OPTION_RESUME;
    options->help |= id == OPTION_HELP;
    if (id == OPTION_TRANSPARENT && !add_setting(options, (assignment){"still.transparent", "true"}))
        return OUT_OF_MEMORY(error);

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
    if (options->scene || !(command & (FOR_IMPORTS | FOR_JOBS)))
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

bool options_set(command_options *options, const char *name, char *text, ql_error *error)
{
    char keys[512] = "scene, world";
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_info *info = &option_table[id];
        if (!(info->commands & FOR_LINE))
            continue;

        if (strcmp(name, info->name) != 0)
            snprintf(keys + strlen(keys), sizeof keys - strlen(keys), ", %s", info->name);
        else if (!info->value != !text)
            return WRONG_USAGE(error, "\"%s\" takes %s.", name, info->value ? info->value : "true or false");
        else
            return read_option(options, id, text, error);
    }
    return WRONG_USAGE(error, "There is no key \"%.80s\". The keys are %s.", name, keys);
}

bool options_check(const command_options *options, ql_error *error)
{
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
    *options = (command_options){
        .width = 1280, .height = 720, .frames_per_s = 60, .timed_frames = 100, .shard_count = 1, .view_count = 8};
    if (command == FOR_JOBS)
        options->width = options->height = 512;
    if (!read_arguments(options, command, count, arguments, error))
        return false;
    options->plays = command == FOR_VIEW && !options->scene;
    if (options->plays)
        options->scene = "demo:homestead";
    if (options->help)
        return true;
    if (command & FOR_SCENES && !options->scene)
        return WRONG_USAGE(error, "Name a scene: a .gltf, .glb, .qlpack or .world.json file, or demo:NAME.");
    return options_check(options, error);
}

bool options_copy(command_options *copy, const command_options *options, ql_error *error)
{
    *copy = *options;
    copy->settings = NULL;
    copy->setting_count = 0;
    for (uint32_t i = 0; i < options->setting_count; i++)
        if (!add_setting(copy, options->settings[i]))
            return OUT_OF_MEMORY(error);
    return true;
}

const char *options_setting(const command_options *options, const char *key)
{
    for (uint32_t i = options->setting_count; i-- > 0;)
        if (strcmp(options->settings[i].key, key) == 0)
            return options->settings[i].value;
    return NULL;
}

void options_share(const command_options *options, uint64_t count, uint64_t *first, uint64_t *end)
{
    *first = count * options->shard / options->shard_count;
    *end = count * (options->shard + 1) / options->shard_count;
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
