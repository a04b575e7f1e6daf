#include "cli/output.h"

#include "cli/report.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

picture_format picture_format_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    if (!ending)
        return FORMAT_UNKNOWN;
    if (strcasecmp(ending, ".png") == 0 || strcasecmp(ending, ".jpg") == 0 || strcasecmp(ending, ".jpeg") == 0)
        return FORMAT_DISPLAY;
    if (strcasecmp(ending, ".exr") == 0 || strcasecmp(ending, ".pfm") == 0)
        return FORMAT_FLOAT;
    return FORMAT_UNKNOWN;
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

// A link, pipe or terminal, such as /dev/stdout, is written through and never replaced.
static bool is_special(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;
    if (stat(first, &one) != 0 || stat(second, &other) != 0)
        return strcmp(first, second) == 0;
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static bool check_writable(const char *path, const char *scene, ql_error *error)
{
    char copy[PATH_MAX];
    if (snprintf(copy, sizeof copy, "%s", path) >= PATH_MAX)
        return WRONG_USAGE(error, "The output path is too long.");

    const char *folder = dirname(copy);
    if (!is_folder(folder))
        return WRONG_USAGE(error, "%s: there is no folder %s.", path, folder);
    if (is_folder(path))
        return WRONG_USAGE(error, "%s is a folder. Name a file in it.", path);
    if (is_same_file(path, scene))
        return WRONG_USAGE(error, "%s is the scene itself. Name another file.", path);
    if (!is_special(path) && access(folder, W_OK) != 0)
        return FAIL(error, QL_ERROR_FILE, "%s: cannot write in %s: %s.", path, folder, strerror(errno));
    return true;
}

bool outputs_check(const command_options *options, const char *picture_path, ql_error *error)
{
    const char *stats_path = options->stats_path;
    if (picture_path && stats_path && is_same_file(picture_path, stats_path))
        return WRONG_USAGE(error, "-o and --stats both name %s.", stats_path);

    return (!picture_path || check_writable(picture_path, options->scene, error)) &&
           (!stats_path || check_writable(stats_path, options->scene, error));
}

typedef struct earlier_file {
    char target[PATH_MAX]; // With links followed, as they are when it is written.
    char aside[PATH_MAX + 32];
} earlier_file;

static earlier_file earlier_file_of(const char *path)
{
    earlier_file file;
    if (!realpath(path, file.target))
        snprintf(file.target, sizeof file.target, "%s", path);
    snprintf(file.aside, sizeof file.aside, "%s.%d.earlier", file.target, (int)getpid());
    return file;
}

// A second name leaves the first in its place. Some file systems have none.
void output_set_aside(const char *path)
{
    earlier_file file = earlier_file_of(path);
    if (!is_special(file.target) && link(file.target, file.aside) != 0)
        rename(file.target, file.aside);
}

// Renaming does nothing if both names are of one file.
bool output_restore(const char *path)
{
    earlier_file file = earlier_file_of(path);
    bool is_restored = rename(file.aside, file.target) == 0;
    if (is_restored)
        remove(file.aside);
    return is_restored;
}

void output_forget_earlier(const char *path)
{
    remove(earlier_file_of(path).aside);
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

static bool write_json(const json_t *json, const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return false;

    bool written = json_dumpf(json, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 && fputc('\n', file) != EOF;
    return fclose(file) == 0 && written;
}

bool json_save(json_t *json, const char *path, ql_error *error)
{
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%d.part", path, (int)getpid());

    bool saved = is_special(path) ? write_json(json, path, "w") : write_json(json, draft, "wx") && !rename(draft, path);
    if (!saved) {
        describe_failure(error, QL_ERROR_FILE, "%s: cannot be written: %s.", path, strerror(errno));
        remove(draft);
    }

    json_decref(json);
    return saved;
}
