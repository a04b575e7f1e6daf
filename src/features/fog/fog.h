// Fog: by height, and in volumes.
#pragma once

#include "base/settings.h"
#include "shading/lighting.h"

typedef struct fog_settings {
#include "features/fog/settings.def"
} fog_settings;

static inline gpu_height_fog fog_describe(const fog_settings *settings)
{
    return (gpu_height_fog){glms_vec3_minv(settings->color, GLMS_VEC3_ONE), settings->density, settings->height_falloff,
                            settings->anisotropy, settings->height_m};
}
