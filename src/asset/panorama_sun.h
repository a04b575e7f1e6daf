// Finds a panorama's sun, and takes it out.
#pragma once

#include "asset/exr_shim.h"
#include "asset/panorama.h"

// The solid angle of each texel in a row.
double panorama_texel_sr(uint32_t row, uint32_t width, uint32_t height);

// Moves the sun's light, if there is a sun, from `image` to `toward_sun` and `sun_lux`. The sum of the two is kept.
void panorama_take_sun(float_image *image, asset_panorama *panorama);
