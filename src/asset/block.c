// stb_dxt encodes blocks. It has no decoder, which is needed to judge what they lose.
#include "asset/block.h"

#include <stb/stb_dxt.h>
#include <stdlib.h>
#include <string.h>

// Every format is made of two kinds of part, of this size each. A colour part is two 5:6:5 ends and 2 bits a texel, and
// a channel part is two 8-bit ends and 3 bits a texel.
enum {
    PART_BYTES = 8,
    CHANNEL_LEVELS = 8,
    ALPHA = 3,
};

static uint64_t load_part(const uint8_t *bytes)
{
    uint64_t part;
    memcpy(&part, bytes, sizeof part);
    return part;
}

static void list_levels(const uint8_t *part, uint8_t levels[CHANNEL_LEVELS])
{
    int steps = part[0] > part[1] ? 7 : 5;
    levels[0] = part[0];
    levels[1] = part[1];
    levels[6] = 0;
    levels[7] = 255;
    for (int step = 1; step < steps; step++)
        levels[step + 1] = (uint8_t)(((steps - step) * part[0] + step * part[1] + steps / 2) / steps);
}

static void decode_channel(const uint8_t *part, int channel, texel_block *block)
{
    uint8_t levels[CHANNEL_LEVELS];
    list_levels(part, levels);
    uint64_t choices = load_part(part) >> 16U;
    for (int i = 0; i < BLOCK_TEXELS; i++, choices >>= 3U)
        block->texels[i][channel] = levels[choices & 7U];
}

// In BC1 alone, ends that do not fall give three colours and a clear black.
static void decode_color(const uint8_t *part, bool is_bc1, texel_block *block)
{
    uint64_t bits = load_part(part);
    bool has_clear = is_bc1 && (uint16_t)bits <= (uint16_t)(bits >> 16U);
    uint8_t colors[4][3];
    for (int end = 0; end < 2; end++, bits >>= 16U) {
        colors[end][0] = (uint8_t)((bits >> 11U & 31U) * 33 / 4);
        colors[end][1] = (uint8_t)((bits >> 5U & 63U) * 65 / 16);
        colors[end][2] = (uint8_t)((bits & 31U) * 33 / 4);
    }
    for (int channel = 0; channel < 3; channel++) {
        int first = colors[0][channel];
        int second = colors[1][channel];
        colors[2][channel] = (uint8_t)(has_clear ? (first + second) / 2 : (2 * first + second) / 3);
        colors[3][channel] = (uint8_t)(has_clear ? 0 : (first + 2 * second) / 3);
    }
    for (int i = 0; i < BLOCK_TEXELS; i++, bits >>= 2U) {
        memcpy(block->texels[i], colors[bits & 3U], 3);
        if (has_clear && (bits & 3U) == 3)
            block->texels[i][ALPHA] = 0;
    }
}

static void encode_channel(const texel_block *block, int channel, uint8_t *part)
{
    uint8_t values[BLOCK_TEXELS];
    for (int i = 0; i < BLOCK_TEXELS; i++)
        values[i] = block->texels[i][channel];
    stb_compress_bc4_block(part, values);
}

// The part's ends are the block's least and greatest alpha, so every texel has a level on its own side. Devices round
// the levels between the ends differently, so those must clear the cutoff by a step.
static void keep_sides(const texel_block *block, int cutoff_byte, uint8_t *part)
{
    if (part[0] < cutoff_byte || part[1] >= cutoff_byte)
        return;

    uint8_t levels[CHANNEL_LEVELS];
    list_levels(part, levels);
    uint64_t bits = load_part(part) & 0xffffU;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        int alpha = block->texels[i][ALPHA];
        bool is_solid = alpha >= cutoff_byte;
        uint64_t best = is_solid ? 0 : 1;
        for (uint32_t level = 2; level < CHANNEL_LEVELS; level++)
            if ((is_solid ? levels[level] > cutoff_byte : levels[level] < cutoff_byte - 1) &&
                abs(levels[level] - alpha) < abs(levels[best] - alpha))
                best = level;
        bits |= best << (16 + 3 * i);
    }
    memcpy(part, &bits, sizeof bits);
}

// stb's exact path for a block of one colour looks at alpha too.
static void encode_color(const texel_block *block, uint8_t *part)
{
    texel_block opaque = *block;
    for (int i = 0; i < BLOCK_TEXELS; i++)
        opaque.texels[i][ALPHA] = 255;
    stb_compress_dxt_block(part, (const uint8_t *)&opaque, 0, STB_DXT_HIGHQUAL);
}

uint32_t block_bytes(texture_format format)
{
    return format == TEXTURE_BC1_SRGB || format == TEXTURE_BC4 ? PART_BYTES : 2 * PART_BYTES;
}

void block_encode(texture_format format, const texel_block *block, uint32_t cutoff_byte, uint8_t *bytes)
{
    if (format == TEXTURE_BC1_SRGB) {
        encode_color(block, bytes);
    } else if (format == TEXTURE_BC4 || format == TEXTURE_BC5) {
        encode_channel(block, 0, bytes);
        if (format == TEXTURE_BC5)
            encode_channel(block, 1, bytes + PART_BYTES);
    } else {
        encode_channel(block, ALPHA, bytes);
        keep_sides(block, (int)cutoff_byte, bytes);
        encode_color(block, bytes + PART_BYTES);
    }
}

texel_block block_decode(texture_format format, const uint8_t *bytes)
{
    texel_block block = {0};
    for (int i = 0; i < BLOCK_TEXELS; i++)
        block.texels[i][ALPHA] = 255;

    if (format == TEXTURE_BC1_SRGB) {
        decode_color(bytes, true, &block);
    } else if (format == TEXTURE_BC4 || format == TEXTURE_BC5) {
        decode_channel(bytes, 0, &block);
        if (format == TEXTURE_BC5)
            decode_channel(bytes + PART_BYTES, 1, &block);
    } else {
        decode_channel(bytes, ALPHA, &block);
        decode_color(bytes + PART_BYTES, false, &block);
    }
    return block;
}

texel_block block_decode_bc2(const uint8_t *bytes)
{
    texel_block block;
    uint64_t alphas = load_part(bytes);
    for (int i = 0; i < BLOCK_TEXELS; i++, alphas >>= 4U)
        block.texels[i][ALPHA] = (uint8_t)((alphas & 15U) * 17);
    decode_color(bytes + PART_BYTES, false, &block);
    return block;
}
