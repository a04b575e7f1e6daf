// Moves a figure through a world by casts: it slides along walls, climbs steps and slopes, falls, and stays out of deep
// water.
#ifndef SHOWCASE_PLAY_WALKER_H
#define SHOWCASE_PLAY_WALKER_H

#include "showcase/kit/stage.h"

typedef struct walker {
    ql_world *world;
    const water_list *waters; // May be NULL.
    vec3s feet;
    float yaw; // As a placement's.
    float speed_mps, fall_mps;
    float made_good_mps; // In its last step, for all that held it back.
} walker;

// Puts it at rest on the first floor under its head.
void walker_stand(walker *self, placement where);

// `wish_mps` is level. It turns that way, and gathers speed.
void walker_step(walker *self, vec3s wish_mps, float step_s);

// How far a sphere can go from `from` along `way`, up to that vector's length, before it meets scenery.
float walker_clearance_m(const walker *self, vec3s from, vec3s way, float radius_m);

#endif
