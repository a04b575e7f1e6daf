// Reads a panorama, and makes its half-float mips.
#include "asset/panorama.h"

#include "asset/half.h"
#include "asset/mips.h"
#include "asset/panorama_cube.h"
#include "asset/panorama_sun.h"
#include "asset/srgb.h"
#include "base/maths.h"

#include <limits.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>

#define FACE_MARK "{face}"
#define MOST_RADIANCE 1e30f      // Leaves room to sum.
#define BRIGHTEST_TEXEL 32768.0f // The largest power of two that a half float holds.

typedef struct hdr_stream {
    byte_span rest;
    bool overrun;
} hdr_stream;

// stb takes the end of a file for endless zeros, on which it can loop for ever. It gets run markers, which end it.
static int read_hdr_bytes(void *user, char *to, int wanted)
{
    hdr_stream *stream = user;
    if (stream->rest.size == 0) {
        stream->overrun = true;
        memset(to, 0xff, 1);
        return 1;
    }

    size_t count = MIN((size_t)wanted, stream->rest.size);
    memcpy(to, stream->rest.data, count);
    stream->rest = (byte_span){stream->rest.data + count, stream->rest.size - count};
    return (int)count;
}

static void skip_hdr_bytes(void *user, int count)
{
    (void)count; // No Radiance file has anything to skip.
    ((hdr_stream *)user)->overrun = true;
}

static int hdr_has_ended(void *user)
{
    return ((const hdr_stream *)user)->rest.size == 0;
}

static bool decode_hdr(byte_span bytes, float_image *image, ql_error *error)
{
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(bytes.data, (int)bytes.size, &width, &height, NULL) || width <= 0 || height <= 0)
        return fail(error, QL_ERROR_FORMAT, "the HDR file's header is damaged, or is not that of top-down RGBE");
    if (!texture_check_size((uint64_t)width, (uint64_t)height, error))
        return false;

    // The longest run holds 127 pixels in 8 bytes.
    hdr_stream stream = {.rest = bytes, .overrun = (size_t)width * (size_t)height / 16 > bytes.size};
    const stbi_io_callbacks callbacks = {read_hdr_bytes, skip_hdr_bytes, hdr_has_ended};
    float *decoded = stream.overrun ? NULL : stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, NULL, 3);
    image->values = memory_take_over(decoded, (size_t)width * (size_t)height * sizeof(float[3]));
    if (stream.overrun)
        return fail(error, QL_ERROR_FORMAT, "the HDR file is cut off");
    if (!image->values)
        return fail(error, QL_ERROR_FORMAT, "cannot decode the HDR file (%s)", stbi_failure_reason());

    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return true;
}

static bool decode_painted(byte_span bytes, float_image *image, ql_error *error)
{
    decoded_image painted;
    if (!image_decode(bytes, &painted, error))
        return false;

    float linear[256];
    for (int byte = 0; byte < 256; byte++)
        linear[byte] = srgb_to_linear((float)byte / 255);

    size_t count = (size_t)painted.width * painted.height;
    *image = (float_image){painted.width, painted.height, memory_zeroed(3 * count, sizeof(float))};
    for (size_t i = 0; image->values && i < count; i++)
        for (size_t channel = 0; channel < 3; channel++)
            image->values[3 * i + channel] = linear[painted.pixels[4 * i + channel]];
    memory_free(painted.pixels);
    return image->values || fail_memory(error);
}

// An infinity is what a half float made of something too bright for it.
static void clean_values(const float_image *image)
{
    for (size_t i = 0; i < 3 * (size_t)image->width * image->height; i++) {
        float value = image->values[i];
        if (value == INFINITY)
            value = HALF_MAX;
        image->values[i] = value > 0 ? MIN(value, MOST_RADIANCE) : 0;
    }
}

static bool decode(byte_span bytes, float_image *image, asset_panorama *panorama, ql_error *error)
{
    bool exr = span_starts_with(bytes, "\x76\x2f\x31\x01");
    if (exr || span_starts_with(bytes, "#?")) {
        if (!(exr ? exr_decode(bytes, image, error) : decode_hdr(bytes, image, error)))
            return false;
        clean_values(image);
        return true;
    }
    panorama->is_painted =
        span_starts_with(bytes, "\x89PNG") || span_starts_with(bytes, "\xff\xd8") || span_starts_with(bytes, "RIFF");
    if (panorama->is_painted)
        return decode_painted(bytes, image, error);
    return check_not_lfs_pointer(bytes, error) &&
           fail(error, QL_ERROR_FORMAT, "is not an HDR, EXR, PNG, JPEG or WebP image");
}

// A power of two that brings the mean near 1, unless the brightest texel would then overflow.
static float choose_scale(const float_image *image)
{
    size_t count = 3 * (size_t)image->width * image->height;
    double sum = 0;
    float peak = 0;
    for (size_t i = 0; i < count; i++) {
        sum += image->values[i];
        peak = MAX(peak, image->values[i]);
    }
    float least = MAX((float)(sum / (double)count), peak / BRIGHTEST_TEXEL);
    return least > 1 / MOST_RADIANCE ? exp2f(ceilf(log2f(least))) : 1;
}

typedef struct mip_step {
    float_image source, reduced;
    uint16_t *halves; // For the source.
    float scale;
} mip_step;

static void store_row(void *context, uint32_t y)
{
    const mip_step *step = context;
    float per_scale = 1 / step->scale;
    for (size_t i = (size_t)y * step->source.width; i < (size_t)(y + 1) * step->source.width; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            step->halves[4 * i + channel] = half_from_amount(step->source.values[3 * i + channel] * per_scale);
        step->halves[4 * i + 3] = half_from_amount(1);
    }
}

// Rows count by their solid angle, so that every mip gives the same light.
static void reduce_row(void *context, uint32_t y)
{
    const mip_step *step = context;
    const float_image *source = &step->source;
    mip_taps down = mip_taps_at(y, source->height);
    float total = 0;
    for (uint32_t i = 0; i < down.count; i++) {
        down.weights[i] *= (float)panorama_texel_sr(2 * y + i, source->width, source->height);
        total += down.weights[i];
    }

    for (uint32_t x = 0; x < step->reduced.width; x++) {
        mip_taps across = mip_taps_at(x, source->width);
        const float3 *first = (const float3 *)source->values + 2 * ((size_t)y * source->width + x);
        float3 sum = glms_vec3_zero();
        for (size_t row = 0; row < down.count; row++)
            for (size_t column = 0; column < across.count; column++)
                sum = glms_vec3_muladds(first[row * source->width + column],
                                        down.weights[row] / total * across.weights[column], sum);
        ((float3 *)step->reduced.values)[(size_t)y * step->reduced.width + x] = sum;
    }
}

// Replaces `image` with each of its mips in turn.
static bool make_texture(float_image *image, jobs *pool, asset_panorama *panorama, ql_error *error)
{
    asset_texture *texture = &panorama->texture;
    if (!texture_allocate(texture, TEXTURE_RGBA16_FLOAT, image->width, image->height, error))
        return false;

    panorama->scale = choose_scale(image);
    for (uint32_t level = 0; level < texture->mip_count; level++) {
        mip_step step = {.source = *image,
                         .reduced = {mip_size(image->width, 1), mip_size(image->height, 1), NULL},
                         .halves = (uint16_t *)texture->data + 4 * mip_offset(texture, level),
                         .scale = panorama->scale};
        step.reduced.values = memory_zeroed(3 * (size_t)step.reduced.width * step.reduced.height, sizeof(float));
        if (!step.reduced.values)
            return fail_memory(error);

        if (level + 1 == texture->mip_count)
            panorama->mean_texel = glms_vec3_divs(*(const float3 *)image->values, panorama->scale);
        jobs_for(pool, step.source.height, store_row, &step);
        jobs_for(pool, step.reduced.height, reduce_row, &step);
        memory_free(image->values);
        *image = step.reduced;
    }
    return true;
}

static bool read_picture(const char *path, const importer *tools, float_image *image, asset_panorama *panorama,
                         ql_error *error)
{
    byte_buffer file;
    if (!file_fetch(&tools->files, path, INT_MAX, &file, error))
        return false;

    bool done = decode((byte_span){file.data, file.size}, image, panorama, error);
    memory_free(file.data);
    return done || fail_within(error, "%s", path);
}

// `mark` is where the path has each face's name.
static bool read_faces(const char *path, const char *mark, const importer *tools, float_image *image,
                       asset_panorama *panorama, ql_error *error)
{
    static const char *const names[PANORAMA_FACES] = {"px", "nx", "py", "ny", "pz", "nz"};
    float_image faces[PANORAMA_FACES] = {0};
    bool done = true;
    for (size_t i = 0; done && i < PANORAMA_FACES; i++) {
        char own[PATH_BYTES];
        done = snprintf(own, sizeof own, "%.*s%s%s", (int)(mark - path), path, names[i], mark + strlen(FACE_MARK)) <
                       PATH_BYTES
                   ? read_picture(own, tools, &faces[i], panorama, error)
                   : fail(error, QL_ERROR_LIMIT, "the path is too long");
    }
    done = done && (panorama_from_faces(faces, image, tools->pool, error) || fail_within(error, "%s", path));
    for (size_t i = 0; i < PANORAMA_FACES; i++)
        memory_free(faces[i].values);
    return done;
}

bool panorama_load(const char *path, const importer *tools, asset_panorama *panorama, ql_error *error)
{
    *panorama = (asset_panorama){.toward_sun = {{0, 1, 0}}};
    float_image image = {0};
    const char *mark = strstr(path, FACE_MARK);
    bool done =
        mark ? read_faces(path, mark, tools, &image, panorama, error)
             : read_picture(path, tools, &image, panorama, error) && panorama_from_layout(&image, tools->pool, error);
    if (done && !panorama->is_painted)
        panorama_take_sun(&image, panorama);
    done = done && make_texture(&image, tools->pool, panorama, error);
    memory_free(image.values);
    if (!done)
        panorama_free(panorama);
    return done;
}

void panorama_free(asset_panorama *panorama)
{
    texture_free(&panorama->texture);
    *panorama = (asset_panorama){0};
}
