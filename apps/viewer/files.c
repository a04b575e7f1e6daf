// The viewer's files: those that are dropped on it, and the model's own when they change.
#include "viewer/viewer.h"

#include "cli/import.h"
#include "cli/output.h"
#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void forget_incoming(scene_viewer *viewer)
{
    ql_model_destroy(viewer->session.renderer, viewer->incoming);
    free(viewer->incoming_path);
    viewer->incoming = (ql_model){0};
    viewer->incoming_path = NULL;
}

static bool begin_model(scene_viewer *viewer, const char *path, ql_error *error)
{
    ql_load_desc desc = viewer->options.load;
    desc.background = true;
    forget_incoming(viewer);
    viewer->incoming_path = strdup(path);
    viewer->incoming = ql_model_load_with(viewer->session.renderer, viewer->incoming_path, &desc, error);
    if (viewer->incoming.id && desc.stream)
        ql_model_reload(viewer->session.renderer, viewer->incoming); // It has no object to be needed for yet.
    return viewer->incoming.id != 0;
}

static void announce(scene_viewer *viewer, const char *verb)
{
    char note[DIM_NOTE_BYTES];
    bool is_dim = dim_emission_note(&viewer->session.contents, note);
    notice_say(&viewer->notice, "%s %s%s%s", verb, viewer->options.scene, is_dim ? ": " : "", is_dim ? note : "");
}

// The command line's camera and clip were meant for another scene.
static void name_scene(command_options *options, const char *path)
{
    options->scene = path;
    options->camera_name = options->animation = NULL;
    options->has_eye = options->has_target = false;
}

// Takes the path over.
static void start_scene(scene_viewer *viewer, char *path)
{
    free(viewer->own_path);
    viewer->own_path = path;
    viewer->play = (play_state){0};
    viewer->shown_loads = 1;
    viewer->camera_number = 0;
    viewer->world_stamps[0] = viewer->world_stamps[1] = 0;
    session_seek(&viewer->session, viewer->time_s);
    ql_view_cut(viewer->session.view);
    actions_take_camera(viewer);
    announce(viewer, "Opened");
}

static bool show_incoming(scene_viewer *viewer, ql_error *error)
{
    char *path = viewer->incoming_path;
    name_scene(&viewer->options, path);
    if (!session_replace(&viewer->session, viewer->incoming, error))
        return false;

    viewer->incoming = (ql_model){0};
    viewer->incoming_path = NULL;
    start_scene(viewer, path);
    return true;
}

static bool open_world(scene_viewer *viewer, const char *dropped, ql_error *error)
{
    command_options before = viewer->options;
    char *path = strdup(dropped);
    if (!path)
        return OUT_OF_MEMORY(error);

    name_scene(&viewer->options, path);
    if (!session_replace_with_world(&viewer->session, error)) {
        viewer->options = before;
        free(path);
        return false;
    }

    forget_incoming(viewer);
    start_scene(viewer, path);
    return true;
}

static bool open_dropped(scene_viewer *viewer, const char *path, ql_error *error)
{
    ql_world *world = viewer->session.world;
    if (has_ending(path, ".hdr") || has_ending(path, ".exr"))
        return ql_world_set(world, "sky.panorama", path, error) && ql_world_set(world, "sky.mode", "panorama", error);
    if (has_ending(path, ".cube"))
        return ql_world_set(world, "film.lut", path, error);
    return scene_is_world(path) ? open_world(viewer, path, error) : begin_model(viewer, path, error);
}

// It is read once two looks agree, so that a file which is still being written is left alone.
static void follow_world_file(scene_viewer *viewer)
{
    const double every_s = 0.2;
    struct stat status;
    if (glfwGetTime() - viewer->looked_s < every_s || stat(viewer->options.scene, &status) != 0)
        return;

    uint64_t *read = &viewer->world_stamps[0];
    uint64_t *seen = &viewer->world_stamps[1];
    uint64_t stamp =
        (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec + (uint64_t)status.st_size;
    bool has_changed = *read && stamp != *read && stamp == *seen;
    *read = !*read || has_changed ? stamp : *read;
    *seen = stamp;
    viewer->looked_s = glfwGetTime();

    ql_error error;
    if (has_changed && session_reload_world(&viewer->session, &error))
        announce(viewer, "Reloaded");
    else if (has_changed)
        notice_alarm(&viewer->notice, error.message);
}

static bool follow_incoming(scene_viewer *viewer, ql_error *error)
{
    ql_load_status status = ql_model_status(viewer->session.renderer, viewer->incoming);
    if (status.loads > 0)
        return show_incoming(viewer, error);

    if (status.is_loading) {
        notice_say(&viewer->notice, "%.0f%% of %s", 100 * (double)status.share, viewer->incoming_path);
    } else {
        notice_alarm(&viewer->notice, status.error.message);
        forget_incoming(viewer);
    }
    return true;
}

static void follow_reloads(scene_viewer *viewer)
{
    render_session *session = &viewer->session;
    ql_load_status status = ql_model_status(session->renderer, session->model);
    session->contents = *ql_model_describe(session->renderer, session->model);
    if (status.loads > viewer->shown_loads && viewer->shown_loads > 0)
        announce(viewer, "Reloaded");
    viewer->shown_loads = status.loads;

    const char *fault = status.error.status == QL_OK ? "" : status.error.message;
    if (fault[0] && strcmp(fault, viewer->shown_fault) != 0)
        notice_alarm(&viewer->notice, fault);
    snprintf(viewer->shown_fault, sizeof viewer->shown_fault, "%s", fault);
}

bool files_update(scene_viewer *viewer, ql_error *error)
{
    for (int i = 0; i < viewer->input.dropped_count; i++) {
        ql_error refusal;
        if (!open_dropped(viewer, viewer->input.dropped[i], &refusal))
            notice_alarm(&viewer->notice, refusal.message);
    }

    if (viewer->incoming.id && !follow_incoming(viewer, error))
        return false;
    if (viewer->session.model.id)
        follow_reloads(viewer);
    else if (!viewer->session.demo)
        follow_world_file(viewer);
    return true;
}
