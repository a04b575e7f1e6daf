// The shots: each is a camera and a time of day in the one world.
#ifndef SHOWCASE_SHOTS_H
#define SHOWCASE_SHOTS_H

#include "showcase/demo.h"

extern const demo_scene town_shot, lake_shot, harbour_shot, meadow_shot, desert_shot, snowfield_shot, cave_shot,
    flight_shot;

#endif
