#include "cli/output.h"

#include "cli/draft.h"
#include "cli/report.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

picture_format picture_format_of(const char *path)
{
    if (has_ending(path, ".png") || has_ending(path, ".jpg") || has_ending(path, ".jpeg"))
        return FORMAT_DISPLAY;
    if (has_ending(path, ".exr") || has_ending(path, ".pfm"))
        return FORMAT_FLOAT;
    return has_ending(path, ".mp4") ? FORMAT_VIDEO : FORMAT_UNKNOWN;
}

bool frame_path(char path[PATH_MAX], const char *pattern, uint32_t frame, ql_error *error)
{
    const char *slash = strrchr(pattern, '/');
    for (const char *mark = strchr(slash ? slash : pattern, '%'); mark; mark = strchr(mark + 1, '%')) {
        bool is_padded = mark[1] == '0' && isdigit((unsigned char)mark[2]);
        const char *letter = mark + (is_padded ? 3 : 1);
        if (*letter != 'd')
            continue;

        int digits = is_padded ? mark[2] - '0' : 1;
        int before = (int)(mark - pattern);
        if (snprintf(path, PATH_MAX, "%.*s%0*" PRIu32 "%s", before, pattern, digits, frame, letter + 1) >= PATH_MAX)
            return WRONG_USAGE(error, "The output path is too long.");
        return true;
    }
    return WRONG_USAGE(error, "%s: with --frames, the file's name must hold %%04d, for the frame's number.", pattern);
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void output_full_name(const char *path, char name[PATH_MAX])
{
    char copy[PATH_MAX];
    char folder[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    if (!realpath(dirname(copy), folder) || snprintf(name, PATH_MAX, "%s/%s", folder, last_name(path)) >= PATH_MAX)
        snprintf(name, PATH_MAX, "%s", path);
}

bool is_same_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;
    if (stat(first, &one) == 0 && stat(second, &other) == 0)
        return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
    if (strcmp(last_name(first), last_name(second)) != 0)
        return false;

    char names[2][PATH_MAX];
    output_full_name(first, names[0]);
    output_full_name(second, names[1]);
    return strcmp(names[0], names[1]) == 0;
}

bool output_check(const char *path, const char *scene, ql_error *error)
{
    char copy[PATH_MAX];
    if (snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX)
        return WRONG_USAGE(error, "The output path is too long.");

    // A new file needs few of the checks, which matters in a batch.
    const char *folder = dirname(copy);
    struct stat status;
    bool is_new = lstat(path, &status) != 0 && errno == ENOENT;
    if (is_new && strcmp(last_name(path), last_name(scene)) != 0 && access(folder, W_OK) == 0)
        return true;

    if (!is_folder(folder))
        return WRONG_USAGE(error, "%s: there is no folder %s.", path, folder);
    if (is_folder(path))
        return WRONG_USAGE(error, "%s is a folder. Name a file in it.", path);
    if (is_same_file(path, scene))
        return WRONG_USAGE(error, "%s is the scene itself. Name another file.", path);
    if (!is_special_file(path) && access(folder, W_OK) != 0)
        return FAIL(error, QL_ERROR_FILE, "%s: cannot write in %s: %s.", path, folder, strerror(errno));
    return true;
}

void output_make_folders(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(folder, ACCESSPERMS);
        *slash = '/';
    }
}

bool outputs_check(const command_options *options, const char *picture_path, ql_error *error)
{
    const char *stats_path = options->stats_path;
    if (picture_path && stats_path && is_same_file(picture_path, stats_path))
        return WRONG_USAGE(error, "-o and --stats both name %s.", stats_path);

    return (!picture_path || output_check(picture_path, options->scene, error)) &&
           (!stats_path || output_check(stats_path, options->scene, error));
}

json_t *point_json(ql_point point)
{
    return json_pack("[fff]", point.x, point.y, point.z);
}

static json_t *land_json(ql_land_stats land)
{
    return json_pack("{sI sI sI sf sf}", "patches", (json_int_t)land.patches, "scattered", (json_int_t)land.scattered,
                     "blades", (json_int_t)land.blades, "memory_mb", land.memory_mb, "coarseness",
                     (double)land.coarseness);
}

json_t *stats_json(const render_session *session, const ql_stats *stats)
{
    json_t *passes = json_array();
    for (const ql_pass_stats *pass = stats->passes; pass < stats->passes + stats->pass_count; pass++)
        json_array_append_new(passes, json_pack("{ss sf}", "name", pass->name, "gpu_ms", pass->gpu_ms));

    json_t *root = json_object();
    json_object_set_new(root, "device", json_string(ql_renderer_device(session->renderer)->name));
    json_object_set_new(root, "width", json_integer(session->options->width));
    json_object_set_new(root, "height", json_integer(session->options->height));
    json_object_set_new(root, "gpu_ms", json_real(stats->gpu_ms));
    json_object_set_new(root, "cpu_ms", json_real(stats->cpu_ms));
    json_object_set_new(root, "commands", json_integer(stats->commands));
    json_object_set_new(root, "triangles_drawn", json_integer((json_int_t)stats->triangles_drawn));
    json_object_set_new(root, "gpu_memory_mb", json_real(stats->gpu_memory_mb));
    json_object_set_new(root, "passes", passes);

    ql_land_stats land = ql_world_land_stats(session->world);
    if (land.memory_mb > 0)
        json_object_set_new(root, "land", land_json(land));
    return root;
}

bool json_write(const json_t *json, const char *path, int digits, ql_error *error)
{
    FILE *file = fopen(path, "w");
    bool written = file && json_dumpf(json, file, JSON_INDENT(2) | JSON_REAL_PRECISION((size_t)digits)) == 0 &&
                   fputc('\n', file) != EOF;
    if (file && fclose(file) == 0 && written)
        return true;
    return FAIL(error, QL_ERROR_FILE, "%s: cannot be written: %s.", path, strerror(errno));
}

bool json_save(json_t *json, const char *path, ql_error *error)
{
    draft file;
    draft_name(&file, path);
    bool saved = json_write(json, file.written, 6, error) && draft_publish(&file, error);
    if (!saved) {
        draft_rename_in(&file, error);
        draft_discard(&file);
    }

    json_decref(json);
    return saved;
}
