// The sky: a colour, a panorama or a physical atmosphere; the light that it gives; and the suns that go with it.
#pragma once

#include "base/settings.h"
#include "features/sky/atmosphere.h"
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
    atmosphere_tables atmosphere;
    gpu_bitmap *reflections, *ambient;
    uint64_t filtered; // A hash of what those were made from.
} sky_state;

// The sky in one frame.
typedef struct sky_frame {
    sky_light light;
    atmosphere_frame atmosphere; // Of a physical sky.
    bool has_clock;
} sky_frame;

// Replaces the panorama; "" removes it. On failure the old one stays.
bool sky_set_panorama(sky_state *state, const char *path, gpu *device, const importer *tools, ql_error *error);
void sky_free(sky_state *state, gpu *device);

// Lists the world's suns, or the sky's own if it has none, and brings the sky's light up to date.
sky_frame sky_update(graph *frame, sky_state *state, const sky_settings *settings, const scene *world, sun_list *suns);
