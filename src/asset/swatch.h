// An even scatter of a cutout's texels, which tells the mesh builder what its cards cover.
#pragma once

#include "base/shared.h"

enum {
    SWATCH_SIDE = 128
};

typedef struct texture_swatch {
    uint32_t width, height;                      // The texture's.
    uint8_t texels[SWATCH_SIDE][SWATCH_SIDE][4]; // Not filtered: each is the one at its cell's centre.
} texture_swatch;

// From RGBA pixels. The caller frees it; NULL when memory runs out.
texture_swatch *swatch_create(const uint8_t *pixels, uint32_t width, uint32_t height);

// The texel that stands for a UV, which is clamped; and the UV of that texel's centre.
const uint8_t *swatch_texel(const texture_swatch *swatch, float2 uv, float2 *centre);
