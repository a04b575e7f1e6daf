// The sky: a colour, a panorama or a physical atmosphere; the light that it gives; and the suns that go with it.
#pragma once

#include "base/settings.h"
#include "scene/scene.h"
#include "shading/lighting.h"

typedef struct sky_settings {
#include "features/sky/settings.def"
} sky_settings;

enum {
    SKY_AUTO,
    SKY_PHYSICAL,
    SKY_PANORAMA,
    SKY_COLOR,
};

typedef struct sky_panorama {
    gpu_bitmap *bitmap;
    uint32_t width;
    float scale;
    float3 toward_sun, sun_lux;
} sky_panorama;

// What a world keeps between frames. Starts zeroed.
typedef struct sky_state {
    sky_panorama panorama;
    gpu_bitmap *transmittance, *scattering, *table, *reflections, *ambient;
    gpu_sky filtered; // What the last three were made from.
    uint32_t failures;
} sky_state;

// Replaces the panorama; "" removes it. On failure the old one stays.
bool sky_set_panorama(sky_state *state, const char *path, gpu *device, const importer *tools, ql_error *error);
void sky_free(sky_state *state, gpu *device);

// Lists the world's suns, or the sky's own if it has none, and brings the sky's light up to date.
sky_light sky_update(graph *frame, sky_state *state, const sky_settings *settings, const scene *world, sun_list *suns);
