// Every setting, gathered from the features.
#pragma once

#include "features/air/air.h"
#include "features/antialiasing/antialiasing.h"
#include "features/ao/ao.h"
#include "features/bake/settings.h"
#include "features/bloom/bloom.h"
#include "features/diffusion/diffusion.h"
#include "features/fur/fur.h"
#include "features/clouds/clouds.h"
#include "features/debug/debug.h"
#include "features/exposure/exposure.h"
#include "features/film/film.h"
#include "features/fog/fog.h"
#include "features/geometry/geometry.h"
#include "features/gi/gi.h"
#include "features/lens/lens.h"
#include "features/probes/probes.h"
#include "features/reflections/reflections.h"
#include "features/resolve/resolve.h"
#include "features/shadows/shadows.h"
#include "features/sky/sky.h"
#include "features/still/still.h"
#include "features/water/water.h"
#include "features/weather/weather.h"
#include "frame/stream/eyes.h"

enum {
    PIPELINE_DEFERRED,
    PIPELINE_FORWARD,
};

typedef struct view_settings {
    uint32_t preset; // The last that was set. Nothing in the frame reads it.
    uint32_t pipeline;
    raster_settings raster;
    lod_settings lod;
    culling_settings culling;
    shadows_settings shadows;
    gi_settings gi;
    fur_settings fur;
    diffusion_settings skin;
    ao_settings ao;
    reflections_settings reflections;
    probes_settings probes;
    air_settings air;
    transparency_settings transparency;
    water_settings water;
    antialiasing_settings aa;
    lens_settings lens;
    exposure_settings exposure;
    bloom_settings bloom;
    film_settings film;
    still_settings still;
    aov_settings aov;
    debug_settings debug;
} view_settings;

typedef struct world_settings {
    view_settings view; // What a new view starts with. First, so that a per-view row's offset serves both structs.
    sky_settings sky;
    clouds_settings clouds;
    fog_settings fog;
    stream_settings stream;
    wind_settings wind;
    weather_settings weather;
    land_settings land;
    bake_settings bake;
} world_settings;

setting_table all_settings(void);

// The exposure's settings, with the physical camera turned into a manual exposure.
static inline exposure_settings settings_exposure(const view_settings *settings)
{
    exposure_settings exposure = settings->exposure;
    if (exposure.mode == EXPOSURE_CAMERA)
        exposure = (exposure_settings){EXPOSURE_MANUAL, lens_ev100(&settings->lens), exposure.compensation_ev,
                                       .night_ev = exposure.night_ev};
    return exposure;
}

static inline bool setting_is_per_view(const setting *row)
{
    return row->offset < sizeof(view_settings);
}
