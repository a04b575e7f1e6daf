// Turns pixels into a texture with mips.
#pragma once

#include "base/error.h"
#include "base/jobs.h"

#include <qianli/material.h>

enum {
    TEXTURE_MAX_SIZE = 16384
};

typedef enum texture_format {
    TEXTURE_RGBA8_SRGB,
    TEXTURE_RGBA8_LINEAR,
    TEXTURE_RGBA16_FLOAT,
} texture_format;

// Mips follow one another with no padding, largest first. Each is half the last, rounded down, and at least 1.
typedef struct asset_texture {
    texture_format format;
    uint32_t width, height, mip_count;
    uint8_t *data;
    size_t size;
} asset_texture;

typedef struct texture_source {
    uint32_t width, height;
    const uint8_t *pixels; // RGBA.
    ql_texture_kind kind;
    float alpha_cutoff; // For QL_TEXTURE_CUTOUT.
} texture_source;

bool texture_build(const texture_source *source, jobs *pool, asset_texture *texture, ql_error *error);
void texture_free(asset_texture *texture);
