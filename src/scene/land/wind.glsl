// What bends plants at a place: the wind's gusts, and whatever pushes through them.
#ifndef SCENE_LAND_WIND_GLSL
#define SCENE_LAND_WIND_GLSL

#include "scene/scene_shared.h"
#include "shading/view.glsl"

// The wind at one moment, in a view's eye space.
struct breeze {
    gpu_wind_pointer wind;
    ivec3 cell; // The eye's.
    vec3 offset;
    vec2 fixed_eye_m; // Within the wind's period,
    vec2 eye_m;       // and among the gusts that drift through that.
    vec2 time_s;
    uint moment; // 0 is now, and 1 the view's last frame.
};

breeze breeze_at(gpu_scene scene, gpu_view view, uint moment)
{
    gpu_wind_pointer wind = scene.side.at[0].wind;
    vec2 time_s = moment == 0 ? scene.time_s : view.last_time_s;
    vec2 drift_m = wind.at[0].drift_m + wind.at[0].velocity_mps * dot(time_s - scene.time_s, vec2(1));
    vec2 eye_m = vec2(view.cell.xz & WIND_PERIOD_CELLS - 1) * CELL_M + view.offset.xz - wind.at[0].anchor_m;
    return breeze(wind, view.cell, view.offset, eye_m, eye_m - drift_m, time_s, moment);
}

float sine_of_turns(float turns)
{
    return sin(2 * PI * fract(turns));
}

float breeze_swing(breeze air, float frequency_hz, float turns)
{
    return sine_of_turns(fract(frequency_hz * air.time_s.x) + frequency_hz * air.time_s.y + turns);
}

// From about 0.15 to 1. Gusts are waves, bent by each other, that drift with the wind. Each fits its period whole.
float breeze_gust(breeze air, vec3 position)
{
    vec2 turns = (air.eye_m + position.xz) / (WIND_PERIOD_CELLS * CELL_M);
    float wide = sine_of_turns(dot(turns, vec2(13, -19)));
    float middle = sine_of_turns(dot(turns, vec2(53, 29)) + 0.4 * wide);
    float narrow = sine_of_turns(dot(turns, vec2(-71, 137)) + 0.3 * middle + 0.5 * wide);
    return 0.575 + 0.15 * wide + 0.175 * middle + 0.1 * narrow;
}

// In x and z. A gale is 1 long, and a light wind more than its share, as plants grow stiffer when they bend.
vec2 breeze_push(breeze air)
{
    return air.wind.at[0].velocity_mps / GALE_MPS * inversesqrt(air.wind.at[0].strength + 1e-6);
}

// In x and z, and up to 1 long: away from what pushes a plant of this height.
vec2 breeze_parting(breeze air, vec3 foot, float height_m)
{
    vec2 sum = vec2(0);
    for (uint i = 0; i < air.wind.at[0].pusher_count; i++) {
        gpu_pusher_pointer pusher = SKIP(gpu_pusher, air.wind.at[0].pushers, i);
        vec3 head = pusher.at[0].heads[air.moment];
        vec3 trail = pusher.at[0].tails[air.moment] - head;
        vec3 apart = foot - (vec3(pusher.at[0].cell - air.cell) * CELL_M + (head - air.offset));
        float behind = saturate(dot(apart.xz, trail.xz) / (dot(trail.xz, trail.xz) + 1e-6));
        apart -= trail * behind;
        apart.y = max(abs(apart.y) - height_m, 0);
        float held = 1 - smoothstep(0.6, 1.4, length(apart) / pusher.at[0].radius_m);
        sum += apart.xz * (held * (1 - 0.7 * behind * saturate(length(trail))) / (length(apart.xz) + 0.02));
    }
    return sum / max(length(sum), 1);
}

// Zeroed, for an instance that has none.
gpu_land_part land_part(gpu_scene scene, gpu_instance instance)
{
    if ((instance.placement.flags & INSTANCE_LAND) == 0 || instance.node_number == 0)
        return gpu_land_part(0, 0, 0, 0, 0);
    return scene.side.at[0].land_parts.at[LAND_PART(instance.node_number)];
}

#endif
