#include "cli/products.h"

#include "cli/output.h"
#include "cli/report.h"

#include <string.h>
#include <sys/stat.h>

static const char *pattern_of(const product_plan *plan, uint32_t file)
{
    return file < plan->picture_count ? plan->pictures[file].path : plan->options->labels_path;
}

static bool fill_path(const product_plan *plan, uint32_t file, uint32_t frame, char path[PATH_MAX], ql_error *error)
{
    const char *pattern = pattern_of(plan, file);
    if (plan->options->is_sequence && !(plan->has_video && file == 0))
        return frame_path(path, pattern, frame, error);
    if (snprintf(path, PATH_MAX, "%s", pattern) >= PATH_MAX)
        return WRONG_USAGE(error, "The output path is too long.");
    return true;
}

void plan_path(const product_plan *plan, uint32_t file, uint32_t frame, char path[PATH_MAX])
{
    fill_path(plan, file, frame, path, &(ql_error){0});
}

static void need(product_plan *plan, ql_aov aov)
{
    if (aov_place(&plan->needed, aov) == plan->needed.count)
        plan->needed.items[plan->needed.count++] = aov;
}

static bool check_video(const product_plan *plan, const picture_order *order, ql_error *error)
{
    const command_options *options = plan->options;
    if (!options->is_sequence || plan->picture_count > 0 || order->aovs.items[0] != QL_AOV_DISPLAY)
        return WRONG_USAGE(error, "%s: an .mp4 is for -o, with --frames, and holds colour.", order->path);
    if (options->shard_count > 1 || options->resume)
        return WRONG_USAGE(
            error, "%s: an .mp4 is made in one run. With --shard or --resume, write frames and join them with ffmpeg.",
            order->path);
    return true;
}

static bool add_picture(product_plan *plan, picture_order order, ql_error *error)
{
    picture_format format = picture_format_of(order.path);
    if (format == FORMAT_UNKNOWN)
        return WRONG_USAGE(error, "%s: the name must end in .png, .jpg, .exr or .pfm; or, for frames, in .mp4.",
                           order.path);
    if (order.aovs.count > 1 && !has_ending(order.path, ".exr"))
        return WRONG_USAGE(error, "%s: only an .exr file holds several AOVs. --also writes one to another file.",
                           order.path);
    if (format == FORMAT_VIDEO && !check_video(plan, &order, error))
        return false;

    for (ql_aov *aov = order.aovs.items; aov < order.aovs.items + order.aovs.count; aov++) {
        if (*aov == QL_AOV_DISPLAY && format == FORMAT_FLOAT)
            *aov = QL_AOV_RADIANCE;
        need(plan, *aov);
    }
    plan->has_video |= format == FORMAT_VIDEO;
    plan->pictures[plan->picture_count++] = order;
    return true;
}

// The last frame has the longest name.
static bool check_names(const product_plan *plan, ql_error *error)
{
    for (uint32_t file = 0; file < plan->file_count; file++) {
        char path[PATH_MAX];
        if (!fill_path(plan, file, plan->options->last_frame, path, error))
            return false;
        for (uint32_t other = 0; other < file; other++)
            if (is_same_file(pattern_of(plan, file), pattern_of(plan, other)))
                return WRONG_USAGE(error, "%s is named twice.", pattern_of(plan, file));
    }
    return true;
}

bool plan_make(product_plan *plan, const command_options *options, ql_error *error)
{
    *plan = (product_plan){.options = options};
    if (!options->output_path)
        return WRONG_USAGE(error, "Name the picture to write, with -o FILE.");

    const aov_list color = {{QL_AOV_DISPLAY}, 1};
    if (!add_picture(plan, (picture_order){options->output_path, options->aovs.count > 0 ? options->aovs : color},
                     error))
        return false;
    for (uint32_t i = 0; i < options->also_count; i++)
        if (!add_picture(plan, options->also[i], error))
            return false;

    const char *labels = options->labels_path;
    if (labels && (!has_ending(labels, ".json") || strcasestr(labels, ".world.json")))
        return WRONG_USAGE(error, "%s: the labels' name must end in .json, and not be a world's.", labels);
    if (labels)
        need(plan, QL_AOV_ID);
    plan->file_count = plan->picture_count + (labels != NULL);
    return check_names(plan, error);
}

bool plan_check_folders(const product_plan *plan, ql_error *error)
{
    for (uint32_t file = 0; file < plan->file_count; file++) {
        char path[PATH_MAX];
        plan_path(plan, file, plan->options->first_frame, path);
        if (!outputs_check(plan->options, path, error))
            return false;
    }
    return true;
}

// A machine that lost power may have left a file empty.
bool plan_is_done(const product_plan *plan, uint32_t frame)
{
    bool is_done = plan->options->resume;
    for (uint32_t file = 0; is_done && file < plan->file_count; file++) {
        char path[PATH_MAX];
        struct stat status;
        plan_path(plan, file, frame, path);
        is_done = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
    }
    return is_done;
}

bool view_setting_is(const ql_view *view, const char *key, const char *value)
{
    char found[64];
    return ql_view_get(view, key, found, sizeof found, NULL) && strcmp(found, value) == 0;
}

bool plan_needs_motion(const product_plan *plan, const ql_view *view)
{
    return aov_place(&plan->needed, QL_AOV_VELOCITY) < plan->needed.count ||
           view_setting_is(view, "lens.motion_blur", "true");
}
