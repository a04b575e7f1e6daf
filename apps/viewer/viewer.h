// `qianli view`: what its parts share.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "cli/session.h"
#include "viewer/meter.h"
#include "viewer/panel.h"
#include "viewer/play.h"
#include "viewer/rig.h"

struct scene_viewer {
    command_options options; // The session's, which follow the scene that is open.
    user_input input;
    render_session session;
    camera_rig rig;
    play_state play;
    settings_panel panel;
    frame_meter meter;
    screen_notice notice;

    ql_object selected;
    double time_s;
    uint32_t camera_number; // Of the scene's cameras, the last that was gone to.
    bool is_paused, shows_help, wants_screenshot;
    ql_rect windowed;  // Where the window was before it filled the screen.
    ql_model incoming; // One that was dropped, and is loading.
    char *incoming_path, *own_path;
    uint32_t shown_loads;
    uint64_t world_stamps[2]; // Of a world file, when it was last read and last looked at.
    double looked_s;
    char shown_fault[sizeof(ql_error){0}.message];
};

// files.c. It comes first in a frame, since a reload leaves the session's `contents` stale until then.
bool files_update(scene_viewer *viewer, ql_error *error);

void selection_take_mouse(scene_viewer *viewer);

// actions.c: what keys do.
void actions_take_keys(scene_viewer *viewer);
void actions_show_help(const scene_viewer *viewer, const screen_sheet *sheet);
void actions_save_screenshot(scene_viewer *viewer);

// Starts the rig from the view's camera.
void actions_take_camera(scene_viewer *viewer);
void actions_frame_scene(scene_viewer *viewer);

#endif
