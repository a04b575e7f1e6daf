// Volumetric clouds. docs/sky.md describes them.
//
//     cloud_noise     once: the billows, and the weather map
//     cloud_maps      a few rows a frame, as they change: the shadow map, and a dome for reflections and ambient light
//     trace_clouds    a sixteenth of each view's pixels
//     gather_clouds   adds those to the view's history, which has a quarter
#pragma once

#include "asset/import.h"
#include "base/settings.h"
#include "features/clouds/clouds_shared.h"
#include "shading/lighting.h"
#include "shading/refresh.h"
#include "shading/view.h"

typedef struct clouds_settings {
#include "features/clouds/settings.def"
} clouds_settings;

// What a world keeps between frames. Starts zeroed.
typedef struct clouds_state {
    gpu_bitmap *picture; // The user's weather map.
    gpu_bitmap *noise, *weather, *shadows, *dome;
    uint64_t noise_key, weather_key;
    refresh shadow_rows, dome_rows;
    uint64_t dome_revision;
    float last_coverage;
    ql_point last_eye;
    float2 last_slant;
} clouds_state;

typedef struct clouds_job {
    const clouds_settings *settings;
    const sky_light *sky; // Needs only its backdrop.
    float3 toward_sun;    // That casts the shadows.
    float3 toward_light;  // That lights the clouds, which the sun does for a while after it has set.
    float3 lux[2];        // At their base and their top.
    float aerosols;
    ql_point blown_m; // How far the wind at the ground has gone.
    double time_s;
    ql_point eye; // That the dome is seen from.
    bool is_sudden;
} clouds_job;

// The clouds in one frame. Zeroed, there are none.
typedef struct clouds_frame {
    gpu_cloud_layer layer;
    gpu_address field;
    graph_image inputs[3]; // All that marching reads.
    graph_image shadows, dome;
    uint64_t dome_revision;
    bool is_sudden;
    ql_point blown_m;
} clouds_frame;

// Replaces the weather map; "" removes it. On failure the old one stays.
bool clouds_set_weather(clouds_state *state, const char *path, gpu *device, const importer *tools, ql_error *error);
clouds_frame clouds_update(graph *frame, clouds_state *state, const clouds_job *job);
void clouds_free(clouds_state *state, gpu *device);

// What a view keeps. Starts zeroed.
typedef struct cloud_view_history {
    gpu_bitmap *bitmaps[2];
    uint32_t age, frames_held, failures;
    ql_point blown_m;
} cloud_view_history;

typedef struct clouded_view {
    cloud_view_history *history;
    bool is_cut;
    gpu_air_view *air; // Is told where its clouds are,
    graph_image image; // which is here.
} clouded_view;

typedef struct cloud_views_job {
    const clouds_frame *clouds;
    view_array views;
    clouded_view *members;
    graph_image tiles; // As air_tiles_shared.h has them.
    float detail;
    bool is_still;
    uint32_t still_sample;
} cloud_views_job;

void clouds_draw(graph *frame, const cloud_views_job *job);
void cloud_history_free(cloud_view_history *history, gpu *device);

// Declares that a pass marches the clouds.
gpu_address clouds_bind(graph_pass *pass, const clouds_frame *clouds);
