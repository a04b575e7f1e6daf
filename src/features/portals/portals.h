// Finds what each view can see through portals.
#pragma once

#include "scene/zones.h"
#include "shading/view.h"

// For gpu_view.portals; 0 hides nothing. The zones must have been uploaded in this frame.
gpu_address portals_walk(graph *frame, zone_set *zones, const view_shape *shape, float2 jitter_px);
