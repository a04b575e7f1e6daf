#include "asset/terrain/height_file.h"

#include "asset/exr_shim.h"
#include "base/maths.h"

#include <string.h>

static size_t sample_count(const height_image *image)
{
    return (size_t)image->size.x * image->size.y;
}

bool height_check_size(uint64_t width, uint64_t depth, ql_error *error)
{
    if (width < 2 || depth < 2)
        return fail(error, QL_ERROR_FORMAT, "a height map needs at least 2 x 2 samples");
    return MAX(width, depth) <= MOST_HEIGHT_SIDE ||
           fail(error, QL_ERROR_LIMIT, "a height map has at most %d samples a side; cut it into tiles",
                MOST_HEIGHT_SIDE);
}

static bool allocate(height_image *image, uint64_t width, uint64_t depth, ql_error *error)
{
    if (!height_check_size(width, depth, error))
        return false;
    image->size = (uint2){(uint32_t)width, (uint32_t)depth};
    image->metres = memory_allocate(sample_count(image) * sizeof(float));
    return image->metres || fail_memory(error);
}

void heights_scale(height_image *image, float scale)
{
    const float highest_m = 1e7f;
    for (size_t i = 0; i < sample_count(image); i++) {
        float metres = image->metres[i] * scale;
        image->metres[i] = fabsf(metres) < highest_m ? metres : NAN;
    }
}

// Each of these gives the value that `height_m` is the height of.

static bool read_png(byte_span bytes, height_image *image, float *white, ql_error *error)
{
    grey_image grey;
    if (!image_decode_grey(bytes, MOST_HEIGHT_SIDE, &grey, error))
        return false;

    bool done = allocate(image, grey.width, grey.height, error);
    for (size_t i = 0; done && i < sample_count(image); i++)
        image->metres[i] = grey.values[i];
    *white = grey.white;
    memory_free(grey.values);
    return done;
}

static bool read_exr(byte_span bytes, height_image *image, ql_error *error)
{
    float_image colors = {0};
    bool done = exr_decode(bytes, &colors, error) && allocate(image, colors.width, colors.height, error);
    for (size_t i = 0; done && i < sample_count(image); i++)
        image->metres[i] = colors.values[3 * i];
    memory_free(colors.values);
    return done;
}

static bool read_raw(byte_span bytes, size_t sample_bytes, uint2 given, height_image *image, ql_error *error)
{
    uint64_t count = bytes.size / sample_bytes;
    uint64_t width = given.x ? given.x : (uint64_t)llround(sqrt((double)count));
    uint64_t depth = given.y ? given.y : given.x ? count / width : width;
    if (width * depth * sample_bytes != bytes.size)
        return fail(
            error, QL_ERROR_FORMAT,
            "its %zu bytes are not %llu x %llu samples of %zu bytes: it is cut off, or needs samples_x and samples_z",
            bytes.size, (unsigned long long)width, (unsigned long long)depth, sample_bytes);
    if (!allocate(image, width, depth, error))
        return false;

    if (sample_bytes == sizeof(float))
        memcpy(image->metres, bytes.data, bytes.size);
    for (size_t i = 0; sample_bytes == 2 && i < count; i++)
        image->metres[i] = (float)(bytes.data[2 * i] + 256 * bytes.data[2 * i + 1]);
    return true;
}

static bool decode(const char *path, byte_span bytes, uint2 raw_size, height_image *image, float *white,
                   ql_error *error)
{
    if (span_starts_with(bytes, "\x89PNG"))
        return read_png(bytes, image, white, error);
    if (span_starts_with(bytes, "\x76\x2f\x31\x01"))
        return read_exr(bytes, image, error);
    if (!check_not_lfs_pointer(bytes, error))
        return false;
    if (path_has_ending(path, ".r32"))
        return read_raw(bytes, sizeof(float), raw_size, image, error);

    *white = UINT16_MAX;
    if (path_has_ending(path, ".raw") || path_has_ending(path, ".r16"))
        return read_raw(bytes, 2, raw_size, image, error);
    return fail(error, QL_ERROR_FORMAT, "heights must be PNG, EXR, or raw in a .raw, .r16 or .r32 file");
}

// Most tools stretch heights over all 16 bits, and those are not metres.
static bool check_metres(const height_image *image, ql_error *error)
{
    const float highest_m = 12000;
    float highest = 0;
    for (size_t i = 0; i < sample_count(image); i++)
        highest = MAX(highest, image->metres[i]);
    return highest <= highest_m ||
           fail(error, QL_ERROR_ARGUMENT,
                "its values reach %.0f, and so are not metres: give height_m, the height of white", (double)highest);
}

bool height_file_read(const char *path, const height_reading *how, height_image *image, ql_error *error)
{
    const size_t most_file_bytes = UINT32_MAX / 2;
    *image = (height_image){0};
    byte_buffer file;
    if (!file_fetch(&how->files, path, most_file_bytes, &file, error))
        return false;

    float white = 1;
    bool done = decode(path, (byte_span){file.data, file.size}, how->raw_size, image, &white, error) &&
                (how->height_m != 0 || white == 1 || check_metres(image, error));
    memory_free(file.data);
    if (done) {
        heights_scale(image, how->height_m != 0 ? how->height_m / white : 1);
        return true;
    }

    memory_free(image->metres);
    *image = (height_image){0};
    return fail_within(error, "%s", path);
}
