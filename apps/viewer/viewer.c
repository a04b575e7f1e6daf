// qianli view
#include "viewer/viewer.h"

#include "cli/commands.h"
#include "cli/report.h"

#include <math.h>
#include <stdlib.h>

static void take_input(scene_viewer *viewer, const screen_sheet *sheet, double step_s)
{
    const user_input *input = &viewer->input;
    render_session *session = &viewer->session;
    bool has_keys = !panel_has_keys(&viewer->panel);
    bool has_mouse = !panel_has_mouse(&viewer->panel, sheet, input);

    if (has_mouse && !viewer->play.is_following)
        selection_take_mouse(viewer);
    if (!viewer->play.is_following)
        rig_update(&viewer->rig, input, ql_view_rect(session->view).height, step_s, has_mouse, has_keys);
    if (viewer->play.is_on)
        play_update(viewer, step_s, has_mouse, has_keys);
    ql_view_set_camera(session->view, &viewer->rig.camera);
    panel_update(&viewer->panel, sheet, input, session->world, &viewer->notice);
    if (has_keys)
        actions_take_keys(viewer);
}

// A name that no image has is the one setting that only a frame can refuse.
static bool draw(scene_viewer *viewer, ql_error *error)
{
    render_session *session = &viewer->session;
    if (ql_renderer_draw(session->renderer, error))
        return true;
    if (error->status != QL_ERROR_ARGUMENT)
        return false;

    notice_alarm(&viewer->notice, error->message);
    return ql_world_set(session->world, "debug.image", "", error) && ql_renderer_draw(session->renderer, error);
}

static bool run_frame(scene_viewer *viewer, double wall_s, ql_error *error)
{
    // After a hitch the camera must not leap, nor the traveller outrun her cloak.
    const double longest_step_s = viewer->play.is_on ? 0.1 : 0.25;
    double step_s = fmin(wall_s, longest_step_s);
    render_session *session = &viewer->session;
    if (!files_update(viewer, error))
        return false;

    screen_sheet sheet = sheet_of(session->renderer);
    ql_stats stats = ql_renderer_stats(session->renderer);
    meter_update(&viewer->meter, &sheet, &stats, wall_s);
    take_input(viewer, &sheet, step_s);

    viewer->time_s += viewer->is_paused ? 0 : step_s;
    ql_world_set_time(session->world, viewer->time_s);
    if (session->demo)
        demo_move(session->demo, session->world, viewer->rig.camera.position);
    notice_show(&viewer->notice, &sheet, step_s);
    if (viewer->shows_help)
        actions_show_help(viewer, &sheet);
    if (!draw(viewer, error))
        return false;

    if (viewer->wants_screenshot)
        actions_save_screenshot(viewer);
    return session_check(session, error);
}

static bool run(scene_viewer *viewer, ql_error *error)
{
    viewer->time_s = viewer->session.options->time_s;
    session_seek(&viewer->session, viewer->time_s);
    actions_take_camera(viewer);
    notice_say(&viewer->notice, "H shows the keys. Drop a model, a world, a panorama or a .cube file here to open it.");
    if (viewer->options.plays)
        play_start(viewer);

    for (double last_s = glfwGetTime(); input_poll(&viewer->input);) {
        double now_s = glfwGetTime();
        if (!run_frame(viewer, now_s - last_s, error))
            return false;
        last_s = now_s;
    }
    return true;
}

bool command_view(const command_options *options, ql_error *error)
{
    scene_viewer *viewer = calloc(1, sizeof *viewer);
    if (!viewer)
        return OUT_OF_MEMORY(error);

    viewer->options = *options;
    viewer->options.load.watch = true;
    bool done = session_find_scene(&viewer->session, &viewer->options, error) &&
                input_open(&viewer->input, options->width, options->height, error) &&
                session_start(&viewer->session, ql_glfw_surface(viewer->input.window), error) && run(viewer, error);
    session_close(&viewer->session);
    input_close(&viewer->input);
    free(viewer->incoming_path);
    free(viewer->own_path);
    free(viewer);
    return done;
}
