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
    TEXTURE_BC1_SRGB,
    TEXTURE_BC3_SRGB,
    TEXTURE_BC3_LINEAR,
    TEXTURE_BC4,
    TEXTURE_BC5,
} texture_format;

// Where a sampler takes a channel from, numbered as gpu_texture_create takes it.
typedef enum texture_channel {
    CHANNEL_OWN,
    CHANNEL_ZERO,
    CHANNEL_ONE,
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
} texture_channel;

// Mips follow one another with no padding, largest first. Each is half the last, rounded down, and at least 1.
typedef struct asset_texture {
    texture_format format;
    uint32_t width, height, mip_count;
    uint8_t *data;
    size_t size;
    uint8_t swizzle[4]; // Each a texture_channel.
} asset_texture;

typedef struct texture_source {
    uint32_t width, height;
    const uint8_t *pixels; // RGBA.
    ql_texture_kind kind;
    float alpha_cutoff;     // For QL_TEXTURE_CUTOUT. 0 is a blend, whose alpha is filtered as it is.
    bool compresses;        // Into blocks, where that does no visible harm.
    struct progress *meter; // May be NULL.
    double meter_share;     // What this texture adds to it.
} texture_source;

bool texture_build(const texture_source *source, jobs *pool, asset_texture *texture, ql_error *error);
void texture_free(asset_texture *texture);

// The mips of a texture that are no larger than this either way, or else its last. The data is still the texture's own.
asset_texture texture_within(const asset_texture *texture, uint32_t most_side);
