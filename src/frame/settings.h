// Every setting, gathered from the features.
#pragma once

#include "features/antialiasing/antialiasing.h"
#include "features/debug/debug.h"
#include "features/exposure/exposure.h"
#include "features/geometry/geometry.h"
#include "features/resolve/resolve.h"
#include "features/shadows/shadows.h"
#include "features/sky/sky.h"
#include "features/still/still.h"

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
    transparency_settings transparency;
    antialiasing_settings aa;
    exposure_settings exposure;
    still_settings still;
    aov_settings aov;
    debug_settings debug;
} view_settings;

typedef struct world_settings {
    view_settings view; // What a new view starts with. First, so that a per-view row's offset serves both structs.
    sky_settings sky;
} world_settings;

setting_table all_settings(void);

static inline bool setting_is_per_view(const setting *row)
{
    return row->offset < sizeof(view_settings);
}
