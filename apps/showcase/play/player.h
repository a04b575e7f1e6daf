// The traveller as a player's figure, with her pearl and the camera that follows her.
#ifndef SHOWCASE_PLAY_PLAYER_H
#define SHOWCASE_PLAY_PLAYER_H

#include "showcase/play/walker.h"
#include "showcase/world.h"

typedef struct player_wishes {
    vec2s stick; // To the camera's right, and ahead of it; up to 1 long.
    bool runs;
    vec2s turn_radians; // Of the camera: to the right, and down.
    float zoom;         // In notches, inward.
} player_wishes;

typedef struct player {
    const world_cast *cast;
    walker body;
    float shown_y; // Her height, with the jolt of each step eased out.
    placement cave;
    vec3s pearl;
    bool has_pearl;

    float yaw, pitch; // Of the camera. At a yaw of hers it is behind her.
    float boom_m, clear_m;
} player;

// The world is the peopled one that was built last. She starts where she stands in it.
void player_start(player *self, ql_world *world);

// Takes her to the place of one of the eight shots.
void player_visit(player *self, const demo_scene *shot);

void player_step(player *self, const player_wishes *wishes, float step_s);
ql_camera player_camera(const player *self);

#endif
