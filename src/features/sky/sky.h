// The sky: a colour, a panorama or a physical atmosphere; the light that it gives; and the suns that go with it.
#pragma once

#include "base/settings.h"
#include "features/sky/atmosphere.h"
#include "features/sky/layers.h"
#include "scene/scene.h"
#include "shading/lighting.h"
#include "shading/refresh.h"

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
    float3 mean_texel, toward_sun, sun_lux;
    bool is_painted;
} sky_panorama;

// What a world keeps between frames. Starts zeroed.
typedef struct sky_state {
    sky_panorama panorama;
    pool layers; // Of sky_layer.
    atmosphere_tables atmosphere;
    gpu_bitmap *reflections, *ambient;
    refresh faces;
    uint32_t revision;
    float3 last_toward_sun;
    double last_time_s;
} sky_state;

// The sky in one frame.
typedef struct sky_frame {
    sky_light light;
    atmosphere_frame atmosphere; // Of a physical sky.
    gpu_night_sky night;
    gpu_sky_layers layers;
    uint64_t layers_key;
    float lasting_s; // For a running clock to move the sun by half its width; or 0.
    bool has_clock, is_painted;
    bool is_sudden; // It has changed by more than one frame's drift.
} sky_frame;

// The clouds that reflections and ambient light see. Zeroed, there are none.
typedef struct sky_veil {
    graph_image dome;
    float cover;
    uint64_t revision;
    bool is_sudden;
} sky_veil;

// Replaces the panorama; "" removes it. On failure the old one stays.
bool sky_set_panorama(sky_state *state, const char *path, gpu *device, const importer *tools, ql_error *error);
void sky_free(sky_state *state, library *assets);

// Lists the world's suns, or the sky's own if it has none, and brings the backdrop up to date.
sky_frame sky_update(graph *frame, sky_state *state, const sky_settings *settings, const scene *world, sun_list *suns);

// Then makes the sky's light.
void sky_filter(graph *frame, sky_state *state, sky_frame *made, const sky_veil *veil);

// What the brightest source of a physical sky gives at a height, where it may shine though the ground is in its shadow.
float3 sky_lux_at(const sky_frame *made, float height_m);
