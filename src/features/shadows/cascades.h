// Fits shadow cascades to a camera.
#pragma once

#include "features/shadows/shadows.h"

// Returns how many are needed: fewer than CASCADE_COUNT when one already holds the whole scene.
uint32_t cascades_fit(const view_shape *camera, const ql_bounds *scene_bounds, float3 toward_sun,
                      const shadows_settings *settings, view_shape cascades[CASCADE_COUNT]);
