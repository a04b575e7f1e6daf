// A plant in the wind: its trunk leans and rocks, its branches swing, and its leaves flutter. After Sousa 2007,
// "Vegetation Procedural Animation and Shading in Crysis"; but it needs nothing painted on the mesh.
#ifndef SCENE_LAND_SWAY_GLSL
#define SCENE_LAND_SWAY_GLSL

#include "scene/land/wind.glsl"

const float TALLEST_PARTED_M = 2;

// A whole plant at one moment.
struct swayed {
    vec3 foot; // In eye space.
    float height_m;
    vec2 lean; // Of its top, as a share of its height.
    float swing, flutter;
    vec2 turns;  // Of its branches, and of its leaves.
    vec2 growth; // To the side, and upward.
};

// `blend` makes it its stand-in if it `is_kept`, and otherwise nothing.
swayed sway_plant(breeze air, material_sway sway, vec3 foot, float scale, float blend, bool is_kept)
{
    float height_m = sway.height * scale;
    vec2 push = breeze_push(air) * sway.flexibility;
    float gust = breeze_gust(air, foot);
    float phase = fract(dot((air.fixed_eye_m + foot.xz) / (WIND_PERIOD_CELLS * CELL_M), vec2(317, 431)));
    float tall = saturate(log2(height_m + 1) / 4);

    // A tree's own frequency falls with its height. It is rounded, so that its meshes agree.
    float frequency_hz = exp2(round(2 - 4 * log2(height_m + 0.3) / 2) / 4) * 0.7;
    vec2 rocking = vec2(breeze_swing(air, frequency_hz, phase), breeze_swing(air, 0.77 * frequency_hz, 3 * phase));
    vec2 lean = (push * (0.75 + 0.2 * rocking.x) + vec2(-push.y, push.x) * 0.12 * rocking.y) * gust *
                mix(SMALL_LEAN, TALL_LEAN, tall) * mix(1, sqrt(air.wind.at[0].strength), tall);
    if (height_m < TALLEST_PARTED_M && sway.flexibility > 0)
        lean += breeze_parting(air, foot, height_m) * min(SMALL_LEAN * sway.flexibility, MOST_LEAN);
    lean *= min(min(SMALL_LEAN * sway.flexibility, MOST_LEAN) / (length(lean) + 1e-6), 1);

    float stirred = min(length(push), 1) * gust;
    vec2 turns = fract(vec2(0.875, 2.75) * air.time_s.y) + phase;
    vec2 growth = mix(vec2(1), is_kept ? vec2(STAND_IN_GROWTH, STAND_IN_RISE) : vec2(0), blend);
    return swayed(foot, height_m, lean, stirred * BRANCH_SWING / 2, stirred * sway.flutter * LEAF_SWING / 2, turns,
                  growth);
}

vec3 sway_point(swayed plant, vec3 position)
{
    vec3 place = (position - plant.foot) / plant.height_m;
    float up = saturate(place.y);
    vec2 leaning = plant.lean * up * up;
    vec3 moved = vec3(leaning.x, -0.6 * dot(leaning, plant.lean) * up, leaning.y);

    float outward = saturate(3 * length(place.xz)) * saturate(3 * up);
    float branch_turns = plant.turns.x + dot(place, vec3(1.7, 2.3, -1.3));
    moved +=
        plant.swing * outward * outward * vec3(0.6 * sine_of_turns(branch_turns + 0.3), sine_of_turns(branch_turns), 0);
    if (plant.flutter > 0)
        moved += plant.flutter * outward * sine_of_turns(plant.turns.y + dot(place, vec3(-9.1, 7.3, 8.7))) *
                 vec3(0.4, 0.6, 0.7);
    return position + ((place + moved) * plant.growth.xyx - place) * plant.height_m;
}

#endif
