// The sizes of mips, and the box filter that makes one from the last.
#pragma once

#include "asset/texture.h"

// Down to one texel.
static inline uint32_t mip_count_of(uint32_t width, uint32_t height)
{
    uint32_t count = 1;
    while ((width | height) >> count)
        count++;
    return count;
}

static inline uint32_t mip_size(uint32_t size, uint32_t level)
{
    return size >> level ? size >> level : 1;
}

// The texels before `level`, which may be one past the last.
static inline size_t mip_offset(const asset_texture *texture, uint32_t level)
{
    size_t texels = 0;
    for (uint32_t i = 0; i < level; i++)
        texels += (size_t)mip_size(texture->width, i) * mip_size(texture->height, i);
    return texels;
}

// The source texels that a texel covers along one axis, from twice its own index, and the share of each.
typedef struct mip_taps {
    uint32_t count;
    float weights[3];
} mip_taps;

static inline mip_taps mip_taps_at(uint32_t index, uint32_t source_size)
{
    if (source_size == 1)
        return (mip_taps){1, {1}};
    if (source_size % 2 == 0)
        return (mip_taps){2, {0.5f, 0.5f}};

    // An odd size leaves each texel a little more than two to cover.
    uint32_t size = source_size / 2;
    float unit = 1 / (float)source_size;
    return (mip_taps){3, {(float)(size - index) * unit, (float)size * unit, (float)(index + 1) * unit}};
}

// Describes a whole chain of mips and allocates it, unfilled. Refuses a size of 0 or past TEXTURE_MAX_SIZE.
bool texture_allocate(asset_texture *texture, texture_format format, uint32_t width, uint32_t height, ql_error *error);

// The same refusal, for readers that must check before they decode.
bool texture_check_size(uint64_t width, uint64_t height, ql_error *error);
