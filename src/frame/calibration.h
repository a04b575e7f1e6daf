// Measures the triangle size at which the compute and hardware rasterisers trade places.
#pragma once

#include "frame/state.h"

// Sets the renderer's `measured_split`, from the cache if this device and driver have been measured before.
bool calibrate_raster_split(ql_renderer *renderer, ql_error *error);
