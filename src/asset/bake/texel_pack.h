// Turns a region's samples into the texels that are stored.
#pragma once

#include "asset/bake/unwrap.h"

// False when memory runs out. The caller frees the region either way.
bool texels_pack(const region_samples *samples, const sampled_light *light, baked_region *region);

// Adds a reflection probe's picture, from its light and nearness.
bool picture_pack(const baked_picture *picture, const float4 *texels, baked_region *region, ql_error *error);
