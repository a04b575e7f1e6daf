// Pictures that the CPU reads as data, such as masks and flow maps.
#pragma once

#include "asset/image.h"
#include "asset/import.h"
#include "base/shared.h"

// The caller frees the pixels.
bool image_load(const importer *tools, const char *path, decoded_image *image, ql_error *error);

// From 0 to 1, as the GPU's sampler has it with clamped edges.
float image_channel_at(const decoded_image *image, uint32_t channel, float2 uv);
