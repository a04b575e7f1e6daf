// The colour of grass, which its blades and the ground under them share.
#ifndef SCENE_LAND_TURF_GLSL
#define SCENE_LAND_TURF_GLSL

#include "scene/land/land_shared.h"
#include "shading/common.glsl"

const float USUAL_DRYNESS = 0.35;

// From 0 to 1. `place` needs only its x, z and blur.
float turf_dryness(grass_colors colors, ground_place place)
{
    return saturate(USUAL_DRYNESS + 0.55 * layered_noise(place, 90, 4, colors.seed));
}

// Tussocks mottle blades and the ground alike, or a patch would brighten or darken as its blades thinned out.
const float TUSSOCK_CONTRAST = 0.35;
const uint TUSSOCK_STEPS = 31;

// From -1 to 1.
float turf_tussocks(grass_colors colors, ground_place place)
{
    return clamp(layered_noise(place, 11, 3, colors.seed + 7), -1, 1);
}

vec3 turf_color(grass_colors colors, float dryness)
{
    return mix(colors.green, colors.dry, dryness);
}

// What blades' shade on each other leaves of their colour, seen from afar.
const float TURF_SHADE = 0.62;

// The sides of plants that are seen face the eye, so a meadow or a wood is brighter with the sun behind the camera.
vec3 turf_normal(vec3 ground_normal, vec3 toward_eye, float cover)
{
    return normalize(ground_normal + 0.22 * cover * vec3(toward_eye.x, 0, toward_eye.z));
}

#endif
