// `qianli view`: what its parts share.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "cli/session.h"
#include "viewer/meter.h"
#include "viewer/panel.h"
#include "viewer/rig.h"

typedef struct scene_viewer {
    user_input input;
    render_session session;
    camera_rig rig;
    settings_panel panel;
    frame_meter meter;
    screen_notice notice;

    double time_s;
    uint32_t camera_number; // Of the scene's cameras, the last that was gone to.
    bool is_paused, shows_help, wants_screenshot;
    ql_rect windowed; // Where the window was before it filled the screen.
} scene_viewer;

// actions.c: what keys do.
void actions_take_keys(scene_viewer *viewer);
void actions_show_help(const screen_sheet *sheet);
void actions_save_screenshot(scene_viewer *viewer);

// Starts the rig from the view's camera.
void actions_take_camera(scene_viewer *viewer);
void actions_frame_scene(scene_viewer *viewer);

#endif
