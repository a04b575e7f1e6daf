// The shots: each is a camera and a time of day in the one world.
#ifndef SHOWCASE_SHOTS_H
#define SHOWCASE_SHOTS_H

#include "showcase/kit/stage.h"

extern const demo_scene town_shot, lake_shot, harbour_shot, meadow_shot, desert_shot, snowfield_shot, cave_shot,
    homestead_shot, flight_shot, tour_shot;

// Where its camera starts. +Z is the level way that it looks.
placement shot_viewpoint(const demo_scene *shot);

// Where a walker starts, near the camera of any but the flight and the tour.
placement shot_stand(const demo_scene *shot);

#endif
