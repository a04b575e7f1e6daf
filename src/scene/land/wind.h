// The wind, and the objects that plants part round.
#pragma once

#include "base/roster.h"
#include "base/settings.h"
#include "graph/graph.h"
#include "scene/land/land_shared.h"

typedef struct wind_settings {
#include "scene/land/wind_settings.def"
} wind_settings;

typedef struct pusher {
    uint32_t object;
    float radius_m;
    bool is_placed;
    ql_point heads[2], tails[2];
    float distance_m; // From a camera.
} pusher;

typedef struct wind_state {
    float2 velocity_mps;
    ql_point drift_m; // At time 0, had it always blown as it does now.
    double time_s;    // Of the last frame.
    bool has_blown;
    ROSTER(pusher) pushers;
} wind_state;

struct scene;

// A radius of 0 takes it away. False when memory runs out.
bool wind_set_pusher(struct scene *world, uint32_t object, float radius_m);

float wind_pusher_radius_m(const struct scene *world, uint32_t object);

// Each once a frame, in this order.
void wind_update(struct scene *world, const wind_settings *settings, ql_point eye);
gpu_address wind_upload(const struct scene *world, graph *frame);

// How far the air has gone since time 0.
ql_point wind_blown_m(const struct scene *world);
