// qianli jobs
#include "cli/commands.h"
#include "cli/draft.h"
#include "cli/output.h"
#include "cli/report.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double fov_degrees = 35;

// Each model has a sequence of its own, so that adding one to the folder changes no other's views.
static void seed_views(unsigned short state[3], uint32_t seed, const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U ^ seed; // FNV-1a.
    for (const char *at = name; *at; at++)
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    for (int i = 0; i < 3; i++)
        state[i] = (unsigned short)(hash >> (16U * (unsigned)i + 16));
}

// Evenly over the band from the horizon to 60 degrees up, from where a ball a metre across just fits to a quarter
// further.
static json_t *sample_eye(unsigned short state[3], const command_options *options)
{
    double half_tangent = tan(fov_degrees * M_PI / 360) * fmin((double)options->width / options->height, 1);
    double distance_m = 0.5 / sin(atan(half_tangent)) * (1 + erand48(state) / 4);
    double bearing = 2 * M_PI * erand48(state);
    double rise = erand48(state) * sin(M_PI / 3);
    double reach_m = distance_m * sqrt(1 - rise * rise);
    return json_pack("[fff]", reach_m * sin(bearing), distance_m * rise, reach_m * cos(bearing));
}

// `name` is the model's path within the folder. NULL if either is not UTF-8.
static json_t *view_json(const command_options *options, const char *path, const char *name, uint32_t view, json_t *eye)
{
    const char *slash = strchr(name, '/');
    json_t *line = json_pack("{ss si ss% s[II] so s[iii] sf so so}", "scene", path, "fit", 1, "class", name,
                             (size_t)((slash ? slash : strrchr(name, '.')) - name), "size", (json_int_t)options->width,
                             (json_int_t)options->height, "eye", eye, "target", 0, 0, 0, "fov", fov_degrees, "output",
                             json_sprintf("%s.views/%04" PRIu32 ".png", name, view), "labels",
                             json_sprintf("%s.views/%04" PRIu32 ".json", name, view));

    char layers[128] = "";
    for (uint32_t i = 0; i < options->aovs.count; i++)
        snprintf(layers + strlen(layers), sizeof layers - strlen(layers), "%s%s", i ? "," : "",
                 aov_name(options->aovs.items[i]));
    if (line && layers[0])
        json_object_set_new(line, "also",
                            json_pack("{so}", layers, json_sprintf("%s.views/%04" PRIu32 ".exr", name, view)));
    return line;
}

static bool write_views(FILE *file, const command_options *options, const char *path, const char *name)
{
    unsigned short state[3];
    seed_views(state, options->seed, name);
    for (uint32_t view = 0; view < options->view_count; view++) {
        json_t *line = view_json(options, path, name, view, sample_eye(state, options));
        if (!line) {
            report("warning: left out, since its name is not UTF-8: ", path);
            return false;
        }
        json_dumpf(line, file, JSON_REAL_PRECISION(6));
        fputc('\n', file);
        json_decref(line);
    }
    return true;
}

static int compare_names(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

// Hidden files are passed over, since those that macOS leaves in archives have their models' endings.
static size_t write_models(FILE *file, const command_options *options, char *folder)
{
    size_t count = 0;
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    for (FTSENT *entry; tree && (entry = fts_read(tree));) {
        const char *name = entry->fts_path + strlen(folder);
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR)
            report("warning: cannot read the folder ", entry->fts_path);
        else if (entry->fts_info == FTS_F &&
                 (has_ending(name, ".glb") || has_ending(name, ".gltf") || has_ending(name, ".qlpack")))
            count += write_views(file, options, entry->fts_path, name + (name[0] == '/'));
    }
    if (tree)
        fts_close(tree);
    return count;
}

static bool write_list(const draft *list, const command_options *options, char *folder, ql_error *error)
{
    FILE *file = fopen(list->written, "w");
    size_t count = file ? write_models(file, options, folder) : 0;
    bool is_written = file && !ferror(file);
    if (!file || fclose(file) != 0 || !is_written)
        return FAIL(error, QL_ERROR_FILE, "%s: cannot be written: %s.", list->path, strerror(errno));
    if (count == 0)
        return FAIL(error, QL_ERROR_FILE, "%s is not a folder with .glb, .gltf or .qlpack files in it.",
                    options->scene);
    return draft_publish(list, error);
}

bool command_jobs(const command_options *options, ql_error *error)
{
    const char *path = options->output_path;
    if (!options->scene || !path || !has_ending(path, ".jsonl"))
        return WRONG_USAGE(error, "Name a folder of models, and the list to write, with -o FILE.jsonl.");

    char folder[PATH_MAX];
    if (!realpath(options->scene, folder))
        return FAIL(error, QL_ERROR_FILE, "%s: %s.", options->scene, strerror(errno));
    output_make_folders(path);
    if (!output_check(path, options->scene, error))
        return false;

    draft list;
    draft_name(&list, path);
    bool is_done = write_list(&list, options, folder, error);
    if (!is_done)
        draft_discard(&list);
    return is_done;
}
