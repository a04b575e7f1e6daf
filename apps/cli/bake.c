// qianli bake
#include "cli/bake.h"

#include "cli/commands.h"
#include "cli/report.h"
#include "cli/session.h"

#include <limits.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct bake_meter {
    ql_bake_progress last;
    time_t start;
    int percent; // That was last printed.
    bool is_terminal;
} bake_meter;

// A terminal has one line that is rewritten, and a log has one for each tenth.
static bool show_progress(void *user, const ql_bake_progress *progress)
{
    bake_meter *meter = user;
    int percent = (int)(100 * progress->share);
    if (meter->is_terminal ? percent != meter->percent : percent / 10 > meter->percent / 10) {
        fprintf(stderr, "%sqianli: %3d%% baked, %u of %u regions, %.0f s%s", meter->is_terminal ? "\r" : "", percent,
                progress->regions_done, progress->region_count, difftime(time(NULL), meter->start),
                meter->is_terminal ? "" : "\n");
        meter->percent = percent;
    }
    meter->last = *progress;
    return true;
}

bool bake_name_folder(ql_world *world, const char *scene, ql_error *error)
{
    const char *name = scene_is_demo(scene) ? strchr(scene, ':') + 1 : scene;
    const char *dot = strrchr(name, '.');
    size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - name) : strlen(name);

    char folder[PATH_MAX];
    if (!ql_world_get(world, "bake.folder", folder, sizeof folder, error))
        return false;
    if (!folder[0])
        snprintf(folder, sizeof folder, "%.*s.qlbake", (int)length, name);
    return ql_world_set(world, "bake.folder", folder, error);
}

static void print_outcome(const char *folder, const ql_bake_progress *progress)
{
    print_plain(stdout, folder);
    printf(": baked %u and kept %u of the regions, with texels of %g m. ",
           progress->regions_done - progress->regions_kept, progress->regions_kept, progress->texel_m);
    if (progress->regions_absent > 0)
        printf("Other shards have yet to write %u.\n", progress->regions_absent);
    else
        printf("Draw it with --set gi.mode=baked.\n");
}

static bool bake(const render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    char folder[PATH_MAX];
    if ((options->output_path && !ql_world_set(session->world, "bake.folder", options->output_path, error)) ||
        !ql_world_get(session->world, "bake.folder", folder, sizeof folder, error))
        return false;

    bake_meter meter = {.start = time(NULL), .is_terminal = isatty(STDERR_FILENO)};
    const ql_bake_desc desc = {options->set_name, options->shard, options->shard_count,
                               options->resume,   show_progress,  &meter};
    ql_world_set_time(session->world, options->time_s);
    bool done = ql_world_bake(session->world, &desc, error);
    if (meter.is_terminal && meter.percent > 0)
        fputc('\n', stderr);
    if (done)
        print_outcome(folder, &meter.last);
    return done;
}

bool command_bake(const command_options *options, ql_error *error)
{
    render_session session;
    bool done = session_open(&session, options, error);

    // Its view would only have land streamed in round it.
    ql_view_destroy(session.view);
    done = done && bake(&session, error) && session_check(&session, error);
    session_close(&session);
    return done;
}
