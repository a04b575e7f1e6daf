// Makes a texture's mips.
//
// Each level is filtered from a 16-bit linear copy of the last, so that rounding, renormalising and alpha scaling do
// not pile up. Cutouts keep their coverage as in Castaño, "Computing Alpha Mipmaps" (2010).
#include "asset/texture.h"

#include "asset/block.h"
#include "asset/mips.h"
#include "asset/srgb.h"
#include "asset/texture_blocks.h"
#include "base/arena.h"
#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINEAR_MAX = 65535,
    TEXELS_PER_JOB = 1 << 15,
    COVERAGE_BINS = 4096,
    LINEAR_PER_BIN = (LINEAR_MAX + 1) / COVERAGE_BINS,
};

typedef struct mipper {
    ql_texture_kind kind;
    float linear_from_byte[256];              // Of the colour channels; from 0 to LINEAR_MAX.
    uint8_t byte_from_linear[LINEAR_MAX + 1]; // The same, back.
    uint32_t cutoff_byte;                     // The least alpha that passes.
    double coverage;                          // The share of level 0 that passes.

    // The step in hand.
    uint32_t source_width, source_height, width, height, rows_per_job;
    const uint8_t *source_bytes; // Level 0,
    const uint16_t *source;      // or any other.
    uint16_t *linear;
    uint8_t *bytes;
} mipper;

bool texture_check_size(uint64_t width, uint64_t height, ql_error *error)
{
    if (width == 0 || height == 0)
        return fail(error, QL_ERROR_ARGUMENT, "the image has no pixels");
    if (width > TEXTURE_MAX_SIZE || height > TEXTURE_MAX_SIZE)
        return fail(error, QL_ERROR_LIMIT, "the image is %llu x %llu, and the limit is %d a side",
                    (unsigned long long)width, (unsigned long long)height, TEXTURE_MAX_SIZE);
    return true;
}

bool texture_allocate(asset_texture *texture, texture_format format, uint32_t width, uint32_t height, ql_error *error)
{
    *texture = (asset_texture){0};
    if (!texture_check_size(width, height, error))
        return false;

    asset_texture made = {.format = format, .width = width, .height = height, .mip_count = mip_count_of(width, height)};
    made.size = mip_offset(&made, made.mip_count) * (format == TEXTURE_RGBA16_FLOAT ? 8 : 4);
    made.data = memory_allocate(MAX(made.size, 1));
    if (!made.data)
        return fail_memory(error);

    *texture = made;
    return true;
}

static void fill_tables(mipper *work, bool srgb)
{
    size_t start = 0;
    for (int byte = 0; byte < 256; byte++) {
        float value = (float)byte / 255;
        float halfway = ((float)byte + 0.5f) / 255;
        work->linear_from_byte[byte] = LINEAR_MAX * (srgb ? srgb_to_linear(value) : value);

        size_t end = (size_t)ceilf(LINEAR_MAX * (srgb ? srgb_to_linear(halfway) : halfway));
        end = MIN(end, LINEAR_MAX + 1);
        memset(work->byte_from_linear + start, byte, end - start);
        start = end;
    }
}

static inline float4 fetch(const mipper *work, size_t texel)
{
    if (work->source) {
        const uint16_t *linear = &work->source[4 * texel];
        return (float4){{linear[0], linear[1], linear[2], linear[3]}};
    }
    const uint8_t *bytes = &work->source_bytes[4 * texel];
    const float *table = work->linear_from_byte;
    return (float4){{table[bytes[0]], table[bytes[1]], table[bytes[2]], (float)bytes[3] * (LINEAR_MAX / 255.0f)}};
}

// In a cutout, a texel's colour counts as much as it is opaque.
static inline float4 filter(const mipper *work, size_t first, const mip_taps *across, const mip_taps *down)
{
    bool cutout = work->kind == QL_TEXTURE_CUTOUT;
    float4 sum = glms_vec4_zero();
    for (size_t y = 0; y < down->count; y++)
        for (size_t x = 0; x < across->count; x++) {
            float4 texel = fetch(work, first + y * work->source_width + x);
            float weight = down->weights[y] * across->weights[x];
            float color_weight = cutout ? weight * texel.w : weight;
            sum = glms_vec4_muladd(texel, (float4){{color_weight, color_weight, color_weight, weight}}, sum);
        }
    return cutout && sum.w > 0 ? glms_vec4(glms_vec3_scale(glms_vec3(sum), 1 / sum.w), sum.w) : sum;
}

static void encode_normal(float4 mean, uint8_t *bytes)
{
    float3 normal = glms_vec3_subs(glms_vec3_scale(glms_vec3(mean), 2.0f / LINEAR_MAX), 1);
    float length = glms_vec3_norm(normal);
    normal = length > 0.01f ? glms_vec3_scale(normal, 1 / length) : (float3){{0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        bytes[axis] = (uint8_t)(normal.raw[axis] * 127.5f + 128);
}

static void reduce_rows(void *context, uint32_t band)
{
    const mipper *work = context;
    const mip_taps halves = mip_taps_at(0, 2);
    uint32_t end = MIN((band + 1) * work->rows_per_job, work->height);
    for (uint32_t y = band * work->rows_per_job; y < end; y++) {
        mip_taps down = mip_taps_at(y, work->source_height);
        for (uint32_t x = 0; x < work->width; x++) {
            mip_taps across = mip_taps_at(x, work->source_width);
            size_t corner = 2 * ((size_t)y * work->source_width + x);
            bool even = across.count == 2 && down.count == 2; // The usual case, which constant taps let be unrolled.
            float4 mean = even ? filter(work, corner, &halves, &halves) : filter(work, corner, &across, &down);

            size_t first = 4 * ((size_t)y * work->width + x);
            uint16_t linear[4];
            uint8_t bytes[4];
            for (int channel = 0; channel < 4; channel++)
                linear[channel] = (uint16_t)(mean.raw[channel] + 0.5f);
            for (int channel = 0; channel < 3; channel++)
                bytes[channel] = work->byte_from_linear[linear[channel]];
            bytes[3] = (uint8_t)((linear[3] + 128) / 257);
            if (work->kind == QL_TEXTURE_NORMAL)
                encode_normal(mean, bytes);

            memcpy(&work->linear[first], linear, sizeof linear);
            memcpy(&work->bytes[first], bytes, sizeof bytes);
        }
    }
}

static double measure_coverage(const uint8_t *pixels, size_t count, uint32_t cutoff_byte)
{
    size_t passing = 0;
    for (size_t i = 0; i < count; i++)
        passing += pixels[4 * i + 3] >= cutoff_byte;
    return (double)passing / (double)count;
}

// The linear alpha that the right share of the level reaches. Of equally good ones it takes the nearest to the cutoff,
// and it never lets a visible texture vanish.
static uint32_t coverage_threshold(const mipper *work, size_t count)
{
    uint32_t histogram[COVERAGE_BINS] = {0};
    for (size_t i = 0; i < count; i++)
        histogram[work->linear[4 * i + 3] / LINEAR_PER_BIN]++;

    uint32_t cutoff_bin = (work->cutoff_byte * 257 - 128) / LINEAR_PER_BIN;
    uint32_t best = cutoff_bin;
    double best_miss = INFINITY;
    size_t passing = 0;
    for (uint32_t bin = COVERAGE_BINS - 1; bin > 0; bin--) {
        passing += histogram[bin];
        double miss = fabs((double)passing - work->coverage * (double)count);
        if (passing > 0 && (miss < best_miss || (miss == best_miss && bin >= cutoff_bin))) {
            best = bin;
            best_miss = miss;
        }
    }
    return best * LINEAR_PER_BIN;
}

static void keep_coverage(const mipper *work)
{
    size_t count = (size_t)work->width * work->height;
    uint32_t threshold = coverage_threshold(work, count);
    float scale = ((float)work->cutoff_byte - 0.5f) / (float)threshold;
    for (size_t i = 0; i < count; i++) {
        uint32_t alpha = work->linear[4 * i + 3];
        uint32_t byte = (uint32_t)((float)alpha * scale + 0.5f);
        byte = alpha >= threshold ? CLAMP(byte, work->cutoff_byte, 255) : MIN(byte, work->cutoff_byte - 1);
        work->bytes[4 * i + 3] = (uint8_t)byte;
    }
}

// The sampler blends colours without regard to alpha, so each clear texel takes the colour of the mip above it.
static void colour_clear_texels(const asset_texture *texture)
{
    for (uint32_t level = texture->mip_count - 1; level > 0; level--) {
        const uint8_t *coarse = texture->data + 4 * mip_offset(texture, level);
        uint32_t coarse_width = mip_size(texture->width, level);
        uint32_t coarse_height = mip_size(texture->height, level);
        uint32_t width = mip_size(texture->width, level - 1);
        uint32_t height = mip_size(texture->height, level - 1);

        uint8_t *texel = texture->data + 4 * mip_offset(texture, level - 1);
        for (size_t y = 0; y < height; y++) {
            const uint8_t *coarse_row = coarse + 4 * MIN(y / 2, coarse_height - 1) * coarse_width;
            for (size_t x = 0; x < width; x++, texel += 4)
                if (texel[3] == 0)
                    memcpy(texel, coarse_row + 4 * MIN(x / 2, coarse_width - 1), 3);
        }
    }
}

// A map with two channels has no blue anywhere.
static void complete_normals(uint8_t *texels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (texels[4 * i + 2] > 0)
            return;

    for (uint8_t *texel = texels; texel < texels + 4 * count; texel += 4) {
        float2 across = {{(float)texel[0] / 127.5f - 1, (float)texel[1] / 127.5f - 1}};
        texel[2] = (uint8_t)(sqrtf(fmaxf(1 - glms_vec2_norm2(across), 0)) * 127.5f + 128);
    }
}

static void fill_mips(mipper *work, uint16_t *const scratch[2], jobs *pool, const asset_texture *texture)
{
    for (uint32_t level = 1; level < texture->mip_count; level++) {
        work->source_width = mip_size(texture->width, level - 1);
        work->source_height = mip_size(texture->height, level - 1);
        work->width = mip_size(texture->width, level);
        work->height = mip_size(texture->height, level);
        work->rows_per_job = divide_up(TEXELS_PER_JOB, work->width);
        work->source = work->linear;
        work->linear = scratch[(level - 1) % 2];
        work->bytes = texture->data + 4 * mip_offset(texture, level);

        jobs_for(pool, divide_up(work->height, work->rows_per_job), reduce_rows, work);
        if (work->coverage > 0 && work->coverage < 1)
            keep_coverage(work);
    }
}

bool texture_build(const texture_source *source, jobs *pool, asset_texture *texture, ql_error *error)
{
    *texture = (asset_texture){0};
    bool cutout = source->kind == QL_TEXTURE_CUTOUT;
    bool srgb = cutout || source->kind == QL_TEXTURE_COLOR;
    if (!source->pixels)
        return fail(error, QL_ERROR_ARGUMENT, "the image has no pixels");
    if (!texture_allocate(texture, srgb ? TEXTURE_RGBA8_SRGB : TEXTURE_RGBA8_LINEAR, source->width, source->height,
                          error))
        return false;

    arena memory = {0};
    mipper *work = ARENA_NEW(&memory, mipper, 1);
    uint16_t *scratch[2];
    for (uint32_t i = 0; i < 2; i++)
        scratch[i] = ARENA_NEW(&memory, uint16_t, 4 * (mip_offset(texture, i + 2) - mip_offset(texture, i + 1)));
    if (!work || !scratch[0] || !scratch[1]) {
        arena_free(&memory);
        texture_free(texture);
        return fail_memory(error);
    }

    size_t texel_count = mip_offset(texture, 1);
    memcpy(texture->data, source->pixels, 4 * texel_count);
    if (source->kind == QL_TEXTURE_NORMAL)
        complete_normals(texture->data, texel_count);
    work->kind = source->kind;
    work->source_bytes = texture->data;
    fill_tables(work, srgb);
    work->cutoff_byte = cutout ? 255 : 0;
    if (cutout && source->alpha_cutoff > 0) {
        work->cutoff_byte = (uint32_t)fminf(fmaxf(ceilf(source->alpha_cutoff * 255), 1), 255);
        work->coverage = measure_coverage(source->pixels, texel_count, work->cutoff_byte);
    }

    fill_mips(work, scratch, pool, texture);
    if (cutout)
        colour_clear_texels(texture);
    if (source->compresses)
        texture_compress(source, work->cutoff_byte, pool, texture);
    arena_free(&memory);
    return true;
}

void texture_free(asset_texture *texture)
{
    memory_free(texture->data);
    *texture = (asset_texture){0};
}

static size_t largest_mip_bytes(const asset_texture *texture)
{
    if (texture->format < TEXTURE_BC1_SRGB)
        return (size_t)texture->width * texture->height * (texture->format == TEXTURE_RGBA16_FLOAT ? 8 : 4);

    return (size_t)divide_up(texture->width, BLOCK_SIDE) * divide_up(texture->height, BLOCK_SIDE) *
           block_bytes(texture->format);
}

asset_texture texture_within(const asset_texture *texture, uint32_t most_side)
{
    asset_texture rest = *texture;
    for (; MAX(rest.width, rest.height) > most_side && rest.mip_count > 1; rest.mip_count--) {
        rest.data += largest_mip_bytes(&rest);
        rest.size -= largest_mip_bytes(&rest);
        rest.width = mip_size(rest.width, 1);
        rest.height = mip_size(rest.height, 1);
    }
    return rest;
}
