// The showcase as a game: the viewer's keys, mouse and gamepad move the traveller, and change her world.
#ifndef VIEWER_PLAY_H
#define VIEWER_PLAY_H

#include "showcase/play/player.h"

typedef struct play_state {
    bool is_on;
    bool is_following; // Otherwise the camera is the rig's, and she waits.
    bool is_touring;   // The camera is the tour's, which began at this time.
    double tour_start_s;
    player traveller;
    int weather;
    char scene[32]; // The name of the shot whose settings hold.
} play_state;

typedef struct scene_viewer scene_viewer;

// The session's world is the peopled showcase.
void play_start(scene_viewer *viewer);

// Moves her, and the rig's camera if that follows her.
void play_update(scene_viewer *viewer, double step_s, bool has_mouse, bool has_keys);

// Each of these is a key's action. `key` is that of a shot's number, or of an earlier or later hour.
void play_visit_shot(scene_viewer *viewer, int key);
void play_change_hour(scene_viewer *viewer, int key);
void play_next_shot(scene_viewer *viewer);
void play_next_weather(scene_viewer *viewer);
void play_toggle_tour(scene_viewer *viewer);

#endif
