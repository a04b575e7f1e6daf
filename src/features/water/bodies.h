// A world's bodies of water.
#pragma once

#include "base/roster.h"
#include "features/water/chart.h"
#include "features/water/ripples.h"
#include "features/water/waves.h"
#include "scene/scene.h"

typedef struct water_body {
    uint64_t object;    // Its id. The body is freed some time after the object has gone.
    ql_water_desc desc; // As it was given, but that it points into `copies`.
    void *copies[2];
    chart shape;
    gpu_buffer chart_memory;
    ring_list rings;
} water_body;

typedef struct stirrer {
    uint64_t object;
    float radius_m;
    bool is_placed;
    ql_point place; // When it last made a ring, or might have.
    double time_s;
} stirrer;

// A zeroed one is empty.
typedef struct water_set {
    ARRAY(water_body) bodies;
    ARRAY(sea_state *) seas;
    ROSTER(stirrer) stirrers;
    uint32_t edit_count;
} water_set;

// What bodies are part of.
typedef struct water_world {
    water_set *waters;
    scene *contents;
    const wind_settings *wind;
} water_world;

// Its object; or NO_INDEX.
uint32_t water_add(water_world world, const ql_water_desc *desc, const importer *tools, ql_error *error);
bool water_restyle(water_set *waters, water_body *body, const ql_water_desc *desc, ql_error *error);

// NULL unless that live object is one.
water_body *water_of(const water_set *waters, uint64_t object);

// As of the last scene_apply_moves. Its object lives.
ql_point water_position(water_world world, const water_body *body);

// NULL when memory runs out.
sea_state *water_sea(water_world world, const water_body *body);

float water_wave_scale(const water_body *body);
float water_choppiness(const water_body *body);

// Above its position, at a plan place. NaN beyond its shape.
float water_height_m(water_world world, const water_body *body, double x_m, double z_m);

// Widens a box to hold all that are not hidden, at rest. Returns a number that changes when they do.
uint64_t waters_survey(water_world world, ql_bounds *bounds);

// Once a frame, after the scene's moves are applied: frees what has gone, and makes rings for what has moved.
void waters_update(water_world world);
void waters_free(water_set *waters, gpu *device);

// stirring.c

void waters_splash(water_world world, ql_point place, float radius_m, float strength, double time_s);

// A radius of 0 takes it away. False when memory runs out.
bool waters_set_stirrer(water_set *waters, uint64_t object, float radius_m);
float waters_stirrer_radius_m(const water_set *waters, uint64_t object);
void waters_follow_stirrers(water_world world);
