// Chooses a block format by a texture's use and content, compresses its mips, and measures what was lost.
//
// BC1 fits one line through a block's colours, which suits colour but mixes unrelated channels. So data goes to the
// formats that code channels apart, and a swizzle puts them back where shaders expect them.
#include "asset/texture_blocks.h"

#include "asset/block.h"
#include "asset/mips.h"
#include "base/maths.h"
#include "base/progress.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCKS_PER_JOB = 2048,
    NO_CHANNEL = 4,

    // A block is harmed if its texels are wrong by this much of 255, as a root mean square over three channels. A
    // texture stays plain if more than one block in so many is, of those that are not one flat value. Photographs
    // pass; pixel art, fine coloured print and channels of unrelated noise do not.
    HARMFUL_ERROR = 14,
    BLOCKS_PER_HARMED = 25,
};

typedef struct compressor {
    const texture_source *source;
    const asset_texture *plain;
    uint32_t cutoff_byte;
    asset_texture packed;
    uint8_t stored[4]; // The plain channel that each of the format's holds, or NO_CHANNEL.
    atomic_uint detailed_blocks, harmed_blocks;

    // The mip in hand.
    uint32_t level, width, height, rows_per_job;
    const uint8_t *texels;
    uint8_t *blocks;
} compressor;

// Which channels are the same throughout as another, as 0 or as 255.
typedef struct channel_survey {
    uint8_t any_bits[4], all_bits[4];
    uint8_t differences[4][4];
} channel_survey;

static channel_survey survey_channels(const asset_texture *plain)
{
    // Rotating a texel sets each channel beside another.
    uint32_t any = 0;
    uint32_t all = UINT32_MAX;
    uint32_t differences[4] = {0};
    for (size_t i = 0; i < (size_t)plain->width * plain->height; i++) {
        uint32_t texel;
        memcpy(&texel, plain->data + 4 * i, sizeof texel);
        any |= texel;
        all &= texel;
        for (uint32_t apart = 1; apart < 4; apart++)
            differences[apart] |= texel ^ (texel >> 8 * apart | texel << (32 - 8 * apart));
    }

    channel_survey survey;
    memcpy(survey.any_bits, &any, sizeof any);
    memcpy(survey.all_bits, &all, sizeof all);
    memcpy(survey.differences, differences, sizeof differences); // [apart][channel]: from the channel that far on.
    return survey;
}

static void choose_for_data(compressor *work, const channel_survey *survey)
{
    uint8_t distinct[4] = {NO_CHANNEL, NO_CHANNEL, NO_CHANNEL, NO_CHANNEL};
    uint32_t count = 0;
    uint8_t *swizzle = work->packed.swizzle;
    for (uint8_t channel = 0; channel < 4; channel++) {
        uint32_t place = 0;
        while (place < count && survey->differences[channel - distinct[place]][distinct[place]])
            place++;

        if (survey->any_bits[channel] == 0 || survey->all_bits[channel] == 255) {
            swizzle[channel] = survey->any_bits[channel] ? CHANNEL_ONE : CHANNEL_ZERO;
            continue;
        }
        if (place == count)
            distinct[count++] = channel;
        swizzle[channel] = CHANNEL_RED + place;
    }

    // With three or more, the second is roughness, whose errors show most; it takes BC3's alpha, which is coded apart.
    // The first, occlusion, takes green, which has a bit more than red and blue.
    static const uint8_t in_order[4] = {0, 1, 2, 3};
    static const uint8_t in_bc3[4] = {1, 3, 0, 2};
    const uint8_t *homes = count > 2 ? in_bc3 : in_order;
    work->packed.format = count > 2 ? TEXTURE_BC3_LINEAR : count == 2 ? TEXTURE_BC5 : TEXTURE_BC4;
    for (int i = 0; i < 4; i++) {
        work->stored[homes[i]] = distinct[i];
        if (swizzle[i] >= CHANNEL_RED)
            swizzle[i] = CHANNEL_RED + homes[swizzle[i] - CHANNEL_RED];
    }
}

static void choose_format(compressor *work)
{
    memcpy(work->stored, (const uint8_t[]){0, 1, 2, 3}, sizeof work->stored);
    if (work->source->kind == QL_TEXTURE_NORMAL) {
        work->packed.format = TEXTURE_BC5;
        return;
    }

    channel_survey survey = survey_channels(work->plain);
    if (work->source->kind == QL_TEXTURE_DATA)
        choose_for_data(work, &survey);
    else
        work->packed.format = survey.all_bits[3] == 255 ? TEXTURE_BC1_SRGB : TEXTURE_BC3_SRGB;
}

// Shaders work out z from x and y, which takes a unit normal.
static void normalise(uint8_t texel[4])
{
    float3 normal = {{(float)texel[0] - 127.5f, (float)texel[1] - 127.5f, (float)texel[2] - 127.5f}};
    float scale = 127.5f / glms_vec3_norm(normal);
    for (int axis = 0; axis < 3; axis++)
        texel[axis] = (uint8_t)(normal.raw[axis] * scale + 128);
}

static void restore_z(uint8_t texel[4])
{
    float x = (float)texel[0] - 127.5f;
    float y = (float)texel[1] - 127.5f;
    float z_squared = 127.5f * 127.5f - x * x - y * y;
    texel[2] = (uint8_t)(sqrtf(MAX(z_squared, 0)) + 128);
}

// A block that hangs over the edge repeats the last row or column.
static texel_block gather_block(const compressor *work, uint32_t left, uint32_t top)
{
    texel_block block;
    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        size_t x = MIN(left + i % BLOCK_SIDE, work->width - 1);
        size_t y = MIN(top + i / BLOCK_SIDE, work->height - 1);
        uint8_t texel[NO_CHANNEL + 1] = {0};
        memcpy(texel, work->texels + 4 * (y * work->width + x), 4);
        if (work->source->kind == QL_TEXTURE_NORMAL)
            normalise(texel);
        for (int channel = 0; channel < 4; channel++)
            block.texels[i][channel] = texel[work->stored[channel]];
    }
    return block;
}

// Alpha is left out: coded apart, it is never the worst channel, and a cutout's keeps its side.
static bool is_harmed(const compressor *work, const texel_block *block, const uint8_t *bytes)
{
    texel_block decoded = block_decode(work->packed.format, bytes);
    int squares = 0;
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        if (work->source->kind == QL_TEXTURE_NORMAL)
            restore_z(decoded.texels[i]);
        for (int channel = 0; channel < 3 && block->texels[i][3] >= work->cutoff_byte; channel++) {
            int error = decoded.texels[i][channel] - block->texels[i][channel];
            squares += error * error;
        }
    }
    return squares > HARMFUL_ERROR * HARMFUL_ERROR * BLOCK_TEXELS * 3;
}

static bool is_flat(const texel_block *block)
{
    return memcmp(block->texels[0], block->texels[1], sizeof block->texels - sizeof block->texels[0]) == 0;
}

static void compress_rows(void *context, uint32_t band)
{
    compressor *work = context;
    uint32_t across = divide_up(work->width, BLOCK_SIDE);
    uint32_t first_row = band * work->rows_per_job;
    uint32_t end_row = MIN(first_row + work->rows_per_job, divide_up(work->height, BLOCK_SIDE));
    uint32_t size = block_bytes(work->packed.format);
    uint8_t *bytes = work->blocks + (size_t)first_row * across * size;

    uint32_t detailed = 0;
    uint32_t harmed = 0;
    for (uint32_t row = first_row; row < end_row; row++)
        for (uint32_t column = 0; column < across; column++, bytes += size) {
            texel_block block = gather_block(work, column * BLOCK_SIDE, row * BLOCK_SIDE);
            block_encode(work->packed.format, &block, work->cutoff_byte, bytes);
            if (work->level == 0) {
                detailed += !is_flat(&block);
                harmed += is_harmed(work, &block, bytes);
            }
        }

    work->detailed_blocks += detailed;
    work->harmed_blocks += harmed;
    progress_add(work->source->meter,
                 work->source->meter_share * (end_row - first_row) * across * size / (double)work->packed.size);
}

static size_t level_bytes(const asset_texture *texture, uint32_t level)
{
    return (size_t)divide_up(mip_size(texture->width, level), BLOCK_SIDE) *
           divide_up(mip_size(texture->height, level), BLOCK_SIDE) * block_bytes(texture->format);
}

// False if the largest mip is harmed.
static bool compress_levels(compressor *work, jobs *pool)
{
    work->blocks = work->packed.data;
    for (work->level = 0; work->level < work->packed.mip_count; work->level++) {
        work->width = mip_size(work->packed.width, work->level);
        work->height = mip_size(work->packed.height, work->level);
        work->rows_per_job = divide_up(BLOCKS_PER_JOB, divide_up(work->width, BLOCK_SIDE));
        work->texels = work->plain->data + 4 * mip_offset(work->plain, work->level);
        jobs_for(pool, divide_up(work->height, BLOCK_SIDE * work->rows_per_job), compress_rows, work);
        if (work->harmed_blocks * BLOCKS_PER_HARMED > work->detailed_blocks)
            return false;
        work->blocks += level_bytes(&work->packed, work->level);
    }
    return true;
}

void texture_compress(const texture_source *source, uint32_t cutoff_byte, jobs *pool, asset_texture *texture)
{
    if ((size_t)texture->width * texture->height < LEAST_COMPRESSED_TEXELS)
        return;

    compressor work = {.source = source, .plain = texture, .cutoff_byte = cutoff_byte, .packed = *texture};
    choose_format(&work);
    work.packed.size = level_bytes(&work.packed, 0);
    for (uint32_t level = 1; level < texture->mip_count; level++)
        work.packed.size += level_bytes(&work.packed, level);

    work.packed.data = memory_allocate(work.packed.size);
    if (work.packed.data && compress_levels(&work, pool)) {
        texture_free(texture);
        *texture = work.packed;
    } else {
        texture_free(&work.packed);
    }
}
