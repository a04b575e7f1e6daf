// The viewer's files: those that are dropped on it, and the model's own when they change.
#include "viewer/viewer.h"

#include "cli/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool ends_in(const char *path, const char *const *endings)
{
    const char *dot = strrchr(path, '.');
    while (dot && *endings && strcasecmp(dot, *endings) != 0)
        endings++;
    return dot && *endings;
}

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
    return viewer->incoming.id != 0;
}

static bool open_dropped(scene_viewer *viewer, const char *path, ql_error *error)
{
    ql_world *world = viewer->session.world;
    if (ends_in(path, (const char *[]){".hdr", ".exr", NULL}))
        return ql_world_set(world, "sky.panorama", path, error) && ql_world_set(world, "sky.mode", "panorama", error);
    if (ends_in(path, (const char *[]){".cube", NULL}))
        return ql_world_set(world, "film.lut", path, error);
    return begin_model(viewer, path, error);
}

static void announce(scene_viewer *viewer, const char *verb)
{
    char note[DIM_NOTE_BYTES];
    bool is_dim = dim_emission_note(&viewer->session.contents, note);
    notice_say(&viewer->notice, "%s %s%s%s", verb, viewer->options.scene, is_dim ? ": " : "", is_dim ? note : "");
}

// The command line's camera was meant for another scene.
static bool show_incoming(scene_viewer *viewer, ql_error *error)
{
    command_options *options = &viewer->options;
    free(viewer->own_path);
    options->scene = viewer->own_path = viewer->incoming_path;
    options->camera_name = NULL;
    options->has_eye = options->has_target = false;

    ql_model model = viewer->incoming;
    viewer->incoming = (ql_model){0};
    viewer->incoming_path = NULL;
    viewer->shown_loads = 1;
    viewer->camera_number = 0;
    if (!session_replace(&viewer->session, model, error))
        return false;

    session_seek(&viewer->session, viewer->time_s);
    ql_view_cut(viewer->session.view);
    actions_take_camera(viewer);
    announce(viewer, "Opened");
    return true;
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
    return true;
}
