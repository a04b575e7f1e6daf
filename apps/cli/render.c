// qianli render
#include "cli/commands.h"
#include "cli/stills.h"
#include "cli/output.h"
#include "cli/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SETTLING_FRAMES = 32, // In which TAA and bounce light converge.
    READS_IN_FLIGHT = 3,
};

typedef struct render_run {
    render_session session;
    product_plan plan;
    writer *files;
    uint32_t first, end; // This shard's frames.
} render_run;

static void seek_frame(render_run *run, double frame)
{
    session_seek(&run->session, session_frame_time_s(&run->session, frame));
}

// Takes the pictures over.
static bool deliver(render_run *run, uint32_t frame, ql_picture *pictures, ql_error *error)
{
    if (run->plan.options->is_sequence && isatty(STDERR_FILENO))
        fprintf(stderr, "Frame %" PRIu32 " of %" PRIu32 "%c", frame, run->end - 1, frame + 1 < run->end ? '\r' : '\n');
    return label_and_post(&run->session, run->session.view, run->files,
                          (parcel){&run->plan, frame, .pictures = pictures}, error);
}

// Draws the frames from `first` up to `end`, each by itself.
static bool draw_stills(render_run *run, uint32_t first, uint32_t end, ql_error *error)
{
    ql_view *view = run->session.view;
    if (plan_needs_motion(&run->plan, view)) {
        seek_frame(run, first - 1.0);
        if (!draw_frame_before(&view, 1, error))
            return false;
    }

    for (uint32_t frame = first; frame < end; frame++) {
        ql_picture pictures[AOV_KINDS];
        seek_frame(run, frame);
        if (!ql_views_capture_aovs(&view, 1, run->plan.needed.items, run->plan.needed.count, pictures, error) ||
            !deliver(run, frame, pictures, error))
            return false;
    }
    return true;
}

static bool draw_live(render_run *run, uint32_t frame, ql_error *error)
{
    seek_frame(run, frame);
    return ql_renderer_draw(run->session.renderer, error);
}

// Where the picture moves slowly, a pixel of TAA is a running mean of 96 samples, and upscaled it gets fewer than one a
// frame. After three times that, a twentieth of what came before is left. That is time enough for exposure and bounce
// light too.
static double remembered_frames(const ql_view *view)
{
    const double samples = 3 * 96;
    char scale[32];
    bool may_upscale =
        view_setting_is(view, "aa.mode", "taa") && ql_view_get(view, "aa.scale", scale, sizeof scale, NULL);
    return may_upscale ? samples / pow(strtod(scale, NULL), 2) : samples;
}

// Gives the view the history that it would have at `first`, had it been drawn from frame 0, where it stood a while.
// Every run starts at a multiple of the settling frames, so its jitter and noise are in step with any other run's.
static bool warm_up(render_run *run, uint32_t first, ql_error *error)
{
    double lead = remembered_frames(run->session.view);
    int64_t start = (int64_t)floor(fmax(first - lead, -SETTLING_FRAMES) / SETTLING_FRAMES) * SETTLING_FRAMES;

    ql_view_cut_to(run->session.view, (uint32_t)(start + SETTLING_FRAMES));
    for (int64_t frame = start; frame < first; frame++)
        if (!draw_live(run, frame > 0 ? (uint32_t)frame : 0, error))
            return false;
    return true;
}

// The same frames as a game would draw them, each with the history of the last.
static bool draw_film(render_run *run, uint32_t first, uint32_t end, ql_error *error)
{
    ql_view *view = run->session.view;
    ql_renderer_set_offline(run->session.renderer, true);
    if (!warm_up(run, first, error))
        return false;

    for (uint32_t frame = first; frame < end + READS_IN_FLIGHT; frame++) {
        ql_picture picture;
        if (frame < end && !(draw_live(run, frame, error) && ql_view_start_read(view, error)))
            return false;
        if (frame >= first + READS_IN_FLIGHT && !(ql_view_finish_read(view, true, &picture, error) &&
                                                  deliver(run, frame - READS_IN_FLIGHT, &picture, error)))
            return false;
    }
    return true;
}

// A real-time frame has only an opaque display picture.
static bool is_film(const render_run *run)
{
    const command_options *options = run->plan.options;
    const ql_view *view = run->session.view;
    return options->is_sequence && !options->stills && !options_setting(options, "still.samples") &&
           run->plan.needed.count == 1 && run->plan.needed.items[0] == QL_AOV_DISPLAY &&
           !view_setting_is(view, "gi.mode", "traced") && !view_setting_is(view, "still.transparent", "true");
}

static uint32_t next_frame(const render_run *run, uint32_t frame, bool is_done)
{
    while (frame < run->end && plan_is_done(&run->plan, frame) != is_done)
        frame++;
    return frame;
}

static bool draw_missing_frames(render_run *run, ql_error *error)
{
    for (uint32_t first = run->first, end; first < run->end; first = next_frame(run, end, false)) {
        end = next_frame(run, first + 1, true);
        if (!(is_film(run) ? draw_film : draw_stills)(run, first, end, error))
            return false;
    }
    return true;
}

static bool save_stats(render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    if (!options->stats_path)
        return true;
    if (!ql_renderer_wait(session->renderer, error))
        return false;

    ql_stats stats = ql_renderer_stats(session->renderer);
    return json_save(stats_json(session, &stats), options->stats_path, error);
}

bool command_render(const command_options *options, ql_error *error)
{
    render_run run = {0};
    if (!plan_make(&run.plan, options, error) || !plan_check_folders(&run.plan, error))
        return false;
    if (options->shard_count > 1 && !options->is_sequence)
        return WRONG_USAGE(error, "--shard shares frames out, so it needs --frames.");
    if (!session_find_scene(&run.session, options, error))
        return false;

    uint64_t first;
    uint64_t end;
    options_share(options, options->last_frame - options->first_frame + 1, &first, &end);
    run.end = options->first_frame + (uint32_t)end;
    run.first = next_frame(&run, options->first_frame + (uint32_t)first, false);
    if (run.first == run.end)
        return true;

    run.files =
        writer_start(&(writer_desc){run.plan.has_video ? &run.plan : NULL, .can_undo = !options->resume}, error);
    bool done = run.files && session_start(&run.session, (ql_surface){0}, error) && draw_missing_frames(&run, error) &&
                writer_drain(run.files, NULL, error) && save_stats(&run.session, error) &&
                writer_publish_video(run.files, error);
    writer_end(run.files, done);
    session_close(&run.session);
    return done;
}
