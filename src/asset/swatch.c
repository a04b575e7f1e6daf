// Takes and reads swatches.
#include "asset/swatch.h"

#include "base/memory.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

static size_t texel_of_cell(size_t cell, uint32_t size)
{
    return (2 * cell + 1) * size / (2 * (size_t)SWATCH_SIDE);
}

texture_swatch *swatch_create(const uint8_t *pixels, uint32_t width, uint32_t height)
{
    texture_swatch *swatch = memory_allocate(sizeof *swatch);
    if (!swatch)
        return NULL;

    swatch->width = width;
    swatch->height = height;
    for (size_t y = 0; y < SWATCH_SIDE; y++)
        for (size_t x = 0; x < SWATCH_SIDE; x++)
            memcpy(swatch->texels[y][x], &pixels[4 * (texel_of_cell(y, height) * width + texel_of_cell(x, width))], 4);
    return swatch;
}

static size_t cell_of(float coordinate)
{
    return coordinate > 0 ? (size_t)MIN(coordinate * SWATCH_SIDE, SWATCH_SIDE - 1) : 0;
}

const uint8_t *swatch_texel(const texture_swatch *swatch, float2 uv, float2 *centre)
{
    size_t x = cell_of(uv.x);
    size_t y = cell_of(uv.y);
    *centre = (float2){{((float)texel_of_cell(x, swatch->width) + 0.5f) / (float)swatch->width,
                        ((float)texel_of_cell(y, swatch->height) + 0.5f) / (float)swatch->height}};
    return swatch->texels[y][x];
}
