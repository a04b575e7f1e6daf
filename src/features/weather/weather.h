// Rain and snow, what they leave behind, and footprints. docs/weather.md describes them, and scene/weather/ has what
// they do to a surface.
#pragma once

#include "base/settings.h"
#include "features/weather/prints.h"
#include "features/weather/shelter.h"
#include "shading/lighting.h"

typedef struct weather_settings {
#include "features/weather/settings.def"
} weather_settings;

// A world's. A zeroed one is empty.
typedef struct weather_state {
    print_set prints;
    shelter_set shelters;
    float snow, wetness, puddles;
    double time_s;
    bool has_run;
} weather_state;

typedef struct weather_turn {
    const weather_settings *settings;
    scene *world;
    graph_buffer uploads;
    const shelter_eye *eyes;
    uint32_t eye_count;
} weather_turn;

// Once a frame, before scene_upload. It sets the scene's weather, and marks the shelters that must then be drawn.
void weather_update(graph *frame, weather_state *state, const weather_turn *turn);

// After the sky has listed its suns.
void weather_face_sun(scene *world, const sun_list *suns);

void weather_free(weather_state *state, gpu *device);

typedef struct fall_job {
    const weather_settings *settings;
    const scene_frame *scene;
    const lighting *light;
    view_array views;
    graph_image depth;
    graph_buffer exposures;
} fall_job;

// Returns what falls, or none. It is laid over the picture only after TAA, whose history would wipe it out.
graph_buffer fall_draw(graph *frame, const fall_job *job);
graph_image fall_show(graph *frame, graph_buffer fallen, view_array views, graph_buffer exposures, bool is_exposed,
                      graph_image color);
