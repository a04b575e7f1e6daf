// Encodes a picture in memory, then writes it whole.
#include "asset/picture_file.h"

#include "asset/exr_shim.h"
#include "asset/picture_colors.h"
#include "base/array.h"
#include "base/maths.h"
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

static bool encode_png(const ql_picture *picture, const uint8_t *colors, size_t channels, byte_buffer *file,
                       ql_error *error)
{
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    if (!png)
        return fail_memory(error);

    // Trying every filter on every row takes longer than compressing does.
    struct spng_ihdr header = {.width = picture->width,
                               .height = picture->height,
                               .bit_depth = 8,
                               .color_type =
                                   channels == 4 ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR};
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_option(png, SPNG_IMG_COMPRESSION_LEVEL, 1);
    spng_set_option(png, SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);

    int result = spng_set_ihdr(png, &header);
    if (result == 0)
        result = spng_encode_image(png, colors, channels * picture->width * picture->height, SPNG_FMT_PNG,
                                   SPNG_ENCODE_FINALIZE);
    void *encoded = result == 0 ? spng_get_png_buffer(png, &file->size, &result) : NULL;
    file->data = memory_take_over(encoded, file->size);
    result = encoded && !file->data ? SPNG_EMEM : result;
    spng_ctx_free(png);
    return result == 0 || fail(error, result == SPNG_EMEM ? QL_ERROR_MEMORY : QL_ERROR_FILE,
                               "cannot encode the PNG (%s)", spng_strerror(result));
}

static bool encode_jpeg(const ql_picture *picture, const uint8_t *colors, int format, byte_buffer *file,
                        ql_error *error)
{
    int width = (int)picture->width;
    int height = (int)picture->height;
    unsigned long size = tjBufSize(width, height, TJSAMP_444);
    file->data = memory_allocate(size);
    tjhandle jpeg = file->data ? tjInitCompress() : NULL;
    if (!jpeg)
        return fail_memory(error);

    bool done = tjCompress2(jpeg, colors, width, 0, height, format, &file->data, &size, TJSAMP_444, JPEG_QUALITY,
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

    if (picture->aov == QL_AOV_DISPLAY && png && picture->has_alpha)
        return encode_png(picture, picture->bytes, 4, file, error);
    if (picture->aov == QL_AOV_DISPLAY && !png && !picture->has_alpha)
        return encode_jpeg(picture, picture->bytes, TJPF_RGBX, file, error);

    uint8_t *colors = picture_colors(picture);
    if (!colors)
        return fail_memory(error);

    bool done = png ? encode_png(picture, colors, 3, file, error) : encode_jpeg(picture, colors, TJPF_RGB, file, error);
    memory_free(colors);
    return done;
}

// A negative scale says little-endian. Rows run from the bottom. Velocity gets a third channel of zeros.
static bool encode_pfm(const ql_picture *picture, byte_buffer *file, ql_error *error)
{
    char header[64];
    size_t header_size = (size_t)snprintf(header, sizeof header, "%s\n%u %u\n-1.0\n",
                                          picture->channels == 1 ? "Pf" : "PF", picture->width, picture->height);
    size_t pixel_bytes = (picture->channels == 1 ? 1 : 3) * sizeof(float);
    size_t row_bytes = picture->width * pixel_bytes;
    file->size = header_size + row_bytes * picture->height;
    file->data = memory_zeroed(file->size, 1);
    if (!file->data)
        return fail_memory(error);

    memcpy(file->data, header, header_size);
    size_t kept_bytes = MIN(pixel_bytes, picture->channels * sizeof(float));
    const float *pixel = picture->values;
    for (size_t y = 0; y < picture->height; y++)
        for (size_t x = 0; x < picture->width; x++, pixel += picture->channels)
            memcpy(file->data + file->size - (y + 1) * row_bytes + x * pixel_bytes, pixel, kept_bytes);
    return true;
}

// A lone picture is grey or RGB, which every reader opens.
static bool encode_exr(const ql_picture *pictures, uint32_t count, bool is_layered, byte_buffer *file, ql_error *error)
{
    static const char *const names[][4] = {[QL_AOV_RADIANCE] = {"R", "G", "B", "A"},
                                           [QL_AOV_DEPTH] = {"depth.Z"},
                                           [QL_AOV_NORMAL] = {"normal.X", "normal.Y", "normal.Z"},
                                           [QL_AOV_ALBEDO] = {"albedo.R", "albedo.G", "albedo.B"},
                                           [QL_AOV_ID] = {"id.Y"},
                                           [QL_AOV_VELOCITY] = {"velocity.X", "velocity.Y"}};
    exr_channel channels[COUNT_OF(names) * 4];
    uint32_t used = 0;
    for (const ql_picture *picture = pictures; picture < pictures + count; picture++) {
        for (uint32_t i = 0; i < picture->channels; i++) {
            const char *name = is_layered               ? names[picture->aov][i]
                               : picture->channels == 1 ? "Y"
                                                        : names[QL_AOV_RADIANCE][i];
            channels[used++] = (exr_channel){name, picture->values + i, picture->channels};
        }
    }
    if (!is_layered && used == 2)
        channels[used++] = (exr_channel){.name = "B"};
    return exr_encode(channels, used, pictures->width, pictures->height, file, error);
}

static bool check_values(const ql_picture *pictures, uint32_t count, ql_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        if (pictures[i].aov == QL_AOV_DISPLAY)
            return fail(error, QL_ERROR_ARGUMENT, "EXR and PFM cannot hold a display picture; use .png or .jpg");
    return true;
}

static bool encode(const ql_picture *picture, const char *path, byte_buffer *file, ql_error *error)
{
    bool png = path_has_ending(path, ".png");
    if (png || path_has_ending(path, ".jpg") || path_has_ending(path, ".jpeg"))
        return encode_colors(picture, png, file, error);

    bool exr = path_has_ending(path, ".exr");
    if (exr || path_has_ending(path, ".pfm"))
        return check_values(picture, 1, error) &&
               (exr ? encode_exr(picture, 1, false, file, error) : encode_pfm(picture, file, error));
    return fail(error, QL_ERROR_ARGUMENT, "a picture's name must end in .png, .jpg, .exr or .pfm");
}

// Frees the file.
static bool write_encoded(bool is_encoded, const byte_buffer *file, const char *path, ql_error *error)
{
    bool done = is_encoded ? file_write(path, file->data, file->size, error) : fail_within(error, "%s", path);
    memory_free(file->data);
    return done;
}

bool picture_file_write(const ql_picture *picture, const char *path, ql_error *error)
{
    byte_buffer file = {0};
    return write_encoded(encode(picture, path, &file, error), &file, path, error);
}

bool picture_file_write_layers(const ql_picture *pictures, uint32_t count, const char *path, ql_error *error)
{
    if (!path_has_ending(path, ".exr"))
        return fail(error, QL_ERROR_ARGUMENT, "%s: only an .exr file has layers", path);

    byte_buffer file = {0};
    return write_encoded(check_values(pictures, count, error) && encode_exr(pictures, count, true, &file, error), &file,
                         path, error);
}
