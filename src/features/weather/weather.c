// What lies on the ground, and how it follows what falls.
#include "features/weather/weather.h"

#include <xxhash.h>

// Toward a goal, at one pace up and another down; or there at once, if it was given or there is no past.
static float follow(float now, float given, float goal, float2 spans_s, double elapsed_s)
{
    if (given >= 0 || elapsed_s < 0)
        return given >= 0 ? given : goal;
    return CLAMP(goal, now - (float)elapsed_s / spans_s.y, now + (float)elapsed_s / spans_s.x);
}

static void follow_fall(weather_state *state, const weather_settings *settings, double time_s)
{
    double elapsed_s = state->has_run ? time_s - state->time_s : -1;
    state->snow =
        follow(state->snow, settings->snow_cover, MIN(4 * settings->snowfall, 1), (float2){{90, 600}}, elapsed_s);
    state->wetness =
        follow(state->wetness, settings->wetness, MIN(5 * settings->rain, 1), (float2){{15, 120}}, elapsed_s);
    state->puddles =
        follow(state->puddles, settings->puddles, 0.7f * sqrtf(settings->rain), (float2){{90, 400}}, elapsed_s);
    state->time_s = time_s;
    state->has_run = true;
}

void weather_update(graph *frame, weather_state *state, const weather_turn *turn)
{
    const double loop_s = 1024;
    const weather_settings *settings = turn->settings;
    scene *world = turn->world;
    scene_apply_moves(world);
    follow_fall(state, settings, world->time_s);
    if (!prints_update(&state->prints, world, 1 + 3 * MAX(settings->snowfall, settings->rain), settings->print_life_s))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");

    bool needs_shelter = state->snow + state->wetness + state->puddles + settings->snowfall + settings->rain > 0;
    gpu_address shelters =
        shelters_plan(frame, &state->shelters, world, turn->eyes, needs_shelter ? turn->eye_count : 0);
    bool has_prints = prints_exist(&state->prints);
    world->weather = (scene_weather){0};
    if (!needs_shelter && !has_prints && state->prints.walkers.count == 0)
        return;

    const gpu_weather described = {shelters,
                                   has_prints ? table_upload(&state->prints.prints, frame, turn->uploads) : 0,
                                   has_prints ? table_upload(&state->prints.buckets, frame, turn->uploads) : 0,
                                   state->shelters.count,
                                   state->snow,
                                   state->wetness,
                                   state->puddles,
                                   settings->snow_depth_m,
                                   settings->rain,
                                   (float)remainder(world->time_s, loop_s),
                                   (float)state->prints.clock_s,
                                   .print_life_s = settings->print_life_s};
    world->weather.address = graph_constants_mapped(frame, sizeof described, (void **)&world->weather.mapped);
    if (world->weather.mapped)
        *world->weather.mapped = described;
    world->weather.signature =
        XXH3_64bits(&described.snow, offsetof(gpu_weather, toward_sun) - offsetof(gpu_weather, snow));
}

void weather_face_sun(scene *world, const sun_list *suns)
{
    if (world->weather.mapped && suns->count > 0)
        world->weather.mapped->toward_sun = suns->suns[0].toward;
}

void weather_free(weather_state *state, gpu *device)
{
    prints_free(&state->prints, device);
    shelters_free(&state->shelters, device);
}
