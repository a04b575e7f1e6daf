// Encodes a picture in memory, then writes it whole.
#include "asset/picture_file.h"

#include "asset/exr_shim.h"
#include "asset/picture_colors.h"
#include "base/system.h"

#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "PFM is written as the machine holds it");

enum {
    JPEG_QUALITY = 95
};

static bool encode_png(const ql_picture *picture, const uint8_t *colors, byte_buffer *file, ql_error *error)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png)
        return fail_memory(error);

    // Trying every filter on every row takes longer than compressing does.
    struct spng_ihdr header = {
        .width = picture->width, .height = picture->height, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);

    int result = spng_set_ihdr(png, &header);
    if (result == 0)
        result = spng_encode_image(png, colors, 3 * (size_t)picture->width * picture->height, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE);
    void *encoded = result == 0 ? spng_get_png_buffer(png, &file->size, &result) : NULL;
    file->data = memory_take_over(encoded, file->size);
    result = encoded && !file->data ? SPNG_EMEM : result;
    spng_ctx_free(png);
    return result == 0 || fail(error, result == SPNG_EMEM ? QL_ERROR_MEMORY : QL_ERROR_FILE,
                               "cannot encode the PNG (%s)", spng_strerror(result));
}

static bool encode_jpeg(const ql_picture *picture, const uint8_t *colors, byte_buffer *file, ql_error *error)
{
    int width = (int)picture->width;
    int height = (int)picture->height;
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    file->data = memory_allocate(size);
    tjhandle jpeg = file->data ? tjInitCompress() : NULL;
    if (!jpeg)
        return fail_memory(error);

    bool done = tjCompress2(jpeg, colors, width, 0, height, TJPF_RGB, &file->data, &size, TJSAMP_444, JPEG_QUALITY,
                            TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) == 0 ||
                fail(error, QL_ERROR_FILE, "cannot encode the JPEG (%s)", tjGetErrorStr2(jpeg));
    file->size = size;
    tjDestroy(jpeg);
    return done;
}

static bool encode_colors(const ql_picture *picture, bool png, byte_buffer *file, ql_error *error)
{
    if (picture->aov == QL_AOV_RADIANCE)
        return fail(error, QL_ERROR_ARGUMENT, "PNG and JPEG cannot hold radiance; use .exr or .pfm");

    uint8_t *colors = picture_colors(picture);
    if (!colors)
        return fail_memory(error);

    bool done = png ? encode_png(picture, colors, file, error) : encode_jpeg(picture, colors, file, error);
    memory_free(colors);
    return done;
}

// A negative scale says little-endian. Rows run from the bottom.
static bool encode_pfm(const ql_picture *picture, byte_buffer *file, ql_error *error)
{
    char header[64];
    size_t header_size = (size_t)snprintf(header, sizeof header, "%s\n%u %u\n-1.0\n",
                                          picture->channels == 1 ? "Pf" : "PF", picture->width, picture->height);
    size_t row_floats = (size_t)picture->width * picture->channels;
    size_t row_bytes = row_floats * sizeof(float);
    file->size = header_size + row_bytes * picture->height;
    file->data = memory_allocate(file->size);
    if (!file->data)
        return fail_memory(error);

    memcpy(file->data, header, header_size);
    for (size_t y = 0; y < picture->height; y++)
        memcpy(file->data + file->size - (y + 1) * row_bytes, picture->values + y * row_floats, row_bytes);
    return true;
}

static bool encode_values(const ql_picture *picture, bool exr, byte_buffer *file, ql_error *error)
{
    if (picture->aov == QL_AOV_DISPLAY)
        return fail(error, QL_ERROR_ARGUMENT, "EXR and PFM cannot hold a display picture; use .png or .jpg");

    // Neither format's readers expect two channels, so velocity gets a third of zeros.
    ql_picture stored = *picture;
    float *padded = NULL;
    if (picture->channels == 2) {
        size_t count = (size_t)picture->width * picture->height;
        padded = memory_zeroed(count, sizeof(float[3]));
        if (!padded)
            return fail_memory(error);
        for (size_t i = 0; i < count; i++)
            memcpy(&padded[3 * i], &picture->values[2 * i], sizeof(float[2]));
        stored.values = padded;
        stored.channels = 3;
    }

    bool done = exr ? exr_encode(stored.values, stored.width, stored.height, stored.channels, file, error)
                    : encode_pfm(&stored, file, error);
    memory_free(padded);
    return done;
}

static bool encode(const ql_picture *picture, const char *path, byte_buffer *file, ql_error *error)
{
    bool png = path_has_ending(path, ".png");
    if (png || path_has_ending(path, ".jpg") || path_has_ending(path, ".jpeg"))
        return encode_colors(picture, png, file, error);

    bool exr = path_has_ending(path, ".exr");
    if (exr || path_has_ending(path, ".pfm"))
        return encode_values(picture, exr, file, error);
    return fail(error, QL_ERROR_ARGUMENT, "a picture's name must end in .png, .jpg, .exr or .pfm");
}

bool picture_file_write(const ql_picture *picture, const char *path, ql_error *error)
{
    byte_buffer file = {0};
    bool done = encode(picture, path, &file, error) ? file_write(path, file.data, file.size, error)
                                                    : fail_within(error, "%s", path);
    memory_free(file.data);
    return done;
}
