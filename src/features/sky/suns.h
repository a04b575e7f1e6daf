// The list of suns for a frame.
#pragma once

#include "scene/scene.h"
#include "shading/lighting.h"

// The world's own. The brightest few of those that cast shadows get cascades.
void suns_list(const scene *world, sun_list *suns);

// Those with shadows must be added first. One that gives no light is left out.
void suns_add(sun_list *suns, float3 toward, float3 lux, float radius_radians, bool casts_shadow);

// Puts the clock's sun or moon first, in the place of the brightest that there is.
void suns_replace_brightest(sun_list *suns, float3 toward, float3 lux);

// NULL if there is none.
const gpu_sun *suns_brightest(const sun_list *suns);
