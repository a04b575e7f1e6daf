// qianli render
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/report.h"
#include "cli/session.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static bool picture_path(char path[PATH_MAX], const command_options *options, uint32_t frame, ql_error *error)
{
    if (options->is_sequence)
        return frame_path(path, options->output_path, frame, error);
    if (snprintf(path, PATH_MAX, "%s", options->output_path) >= PATH_MAX)
        return WRONG_USAGE(error, "The output path is too long.");
    return true;
}

static bool check_usage(const command_options *options, ql_error *error)
{
    if (!options->output_path)
        return WRONG_USAGE(error, "Name the picture to write, with -o FILE.");
    if (picture_format_of(options->output_path) == FORMAT_UNKNOWN)
        return WRONG_USAGE(error, "%s: the name must end in .png, .jpg, .exr or .pfm.", options->output_path);

    char path[PATH_MAX];
    return picture_path(path, options, options->first_frame, error) && outputs_check(options, path, error);
}

static bool needs_velocity(const command_options *options)
{
    bool blurs = false;
    for (uint32_t i = 0; i < options->setting_count; i++)
        blurs |= strcmp(options->settings[i].key, "lens.motion_blur") == 0;
    return blurs || options->aov == QL_AOV_VELOCITY;
}

// Velocity is measured from the view's last frame, so the first picture needs one before it.
static bool draw_frame_before(render_session *session, ql_error *error)
{
    session_seek(session, session_frame_time_s(session, session->options->first_frame - 1.0));

    ql_picture unused = {0};
    bool done = ql_view_capture(session->view, QL_AOV_DEPTH, &unused, error);
    ql_picture_free(&unused);
    return done;
}

static bool save_picture(const ql_picture *picture, const char *path, ql_error *error)
{
    output_set_aside(path);
    bool is_saved = ql_picture_save(picture, path, error);
    if (!is_saved)
        output_restore(path);
    return is_saved;
}

static bool render_frame(render_session *session, uint32_t frame, ql_error *error)
{
    const command_options *options = session->options;
    bool is_radiance = options->aov == QL_AOV_DISPLAY && picture_format_of(options->output_path) == FORMAT_FLOAT;
    session_seek(session, session_frame_time_s(session, frame));

    char path[PATH_MAX];
    ql_picture picture = {0};
    bool done = ql_view_capture(session->view, is_radiance ? QL_AOV_RADIANCE : options->aov, &picture, error) &&
                session_check(session, error) && picture_path(path, options, frame, error) &&
                save_picture(&picture, path, error);
    ql_picture_free(&picture);
    return done;
}

static bool save_stats(render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    if (!options->stats_path)
        return true;

    ql_stats stats = ql_renderer_stats(session->renderer);
    return json_save(stats_json(session, &stats), options->stats_path, error);
}

static void settle_frames_before(const command_options *options, uint32_t end, bool are_kept)
{
    char path[PATH_MAX];
    ql_error ignored;
    for (uint32_t frame = options->first_frame; frame < end; frame++) {
        if (!picture_path(path, options, frame, &ignored))
            continue;
        if (are_kept)
            output_forget_earlier(path);
        else if (!output_restore(path))
            remove(path);
    }
}

static bool render_frames(render_session *session, ql_error *error)
{
    const command_options *options = session->options;
    if (needs_velocity(options) && !draw_frame_before(session, error))
        return false;

    bool shows_progress = options->is_sequence && isatty(STDERR_FILENO);
    uint32_t frame = options->first_frame;
    for (; frame <= options->last_frame && render_frame(session, frame, error); frame++)
        if (shows_progress)
            fprintf(stderr, "Frame %" PRIu32 " of %" PRIu32 "%c", frame, options->last_frame,
                    frame < options->last_frame ? '\r' : '\n');

    bool is_done = frame > options->last_frame && save_stats(session, error);
    settle_frames_before(options, frame, is_done);
    return is_done;
}

bool command_render(const command_options *options, ql_error *error)
{
    if (!check_usage(options, error))
        return false;

    render_session session;
    bool done = session_open(&session, options, error) && render_frames(&session, error);
    session_close(&session);
    return done;
}
