// Decodes PNG with libspng, JPEG with libjpeg-turbo and WebP with libwebp.
#include "asset/image.h"

#include "asset/ktx.h"
#include "asset/mips.h"
#include "base/array.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/decode.h>

bool span_starts_with(byte_span bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

bool check_not_lfs_pointer(byte_span bytes, ql_error *error)
{
    return !span_starts_with(bytes, "version https://git-lfs") ||
           fail(error, QL_ERROR_FORMAT, "is a Git LFS pointer, not the file itself; run `git lfs pull`");
}

static size_t pixel_bytes(const decoded_image *image)
{
    return 4 * (size_t)image->width * image->height;
}

// Takes the size that a header gives and, if they are wanted, allocates the pixels.
static bool accept_size(decoded_image *image, uint32_t width, uint32_t height, bool with_pixels, ql_error *error)
{
    if (width == 0 || height == 0)
        return fail(error, QL_ERROR_FORMAT, "the image is cut off, or has no pixels");
    if (!texture_check_size(width, height, error))
        return false;

    *image = (decoded_image){.width = width, .height = height};
    if (with_pixels)
        image->pixels = memory_allocate(pixel_bytes(image));
    return !with_pixels || image->pixels || fail_memory(error);
}

static bool png_succeeded(int result, ql_error *error)
{
    if (result == SPNG_EMEM)
        return fail_memory(error);
    return result == 0 || fail(error, QL_ERROR_FORMAT, "the PNG is damaged or cut off (%s)", spng_strerror(result));
}

static bool open_png(spng_ctx *png, byte_span bytes, struct spng_ihdr *header, ql_error *error)
{
    const size_t most_metadata_bytes = 64 << 20;
    return (png || fail_memory(error)) &&
           png_succeeded(spng_set_chunk_limits(png, most_metadata_bytes, most_metadata_bytes), error) &&
           png_succeeded(spng_set_png_buffer(png, bytes.data, bytes.size), error) &&
           png_succeeded(spng_get_ihdr(png, header), error);
}

static bool read_png(byte_span bytes, bool with_pixels, decoded_image *image, ql_error *error)
{
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr header;
    bool done =
        open_png(png, bytes, &header, error) && accept_size(image, header.width, header.height, with_pixels, error);
    if (done && with_pixels)
        done = png_succeeded(
            spng_decode_image(png, image->pixels, pixel_bytes(image), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS), error);
    spng_ctx_free(png);
    return done;
}

// Plain grey comes as it is stored. Anything else is widened to RGBA, and then narrowed in place.
static bool read_grey(spng_ctx *png, const struct spng_ihdr *header, grey_image *image, ql_error *error)
{
    bool is_plain = header->color_type == SPNG_COLOR_TYPE_GRAYSCALE && header->bit_depth == 16;
    size_t channels = is_plain ? 1 : 4;
    size_t count = (size_t)header->width * header->height;
    size_t size = count * channels * sizeof *image->values;
    *image = (grey_image){header->width, header->height, memory_allocate(size),
                          header->bit_depth == 16 ? UINT16_MAX : UINT8_MAX};
    if (!image->values)
        return fail_memory(error);
    if (!png_succeeded(spng_decode_image(png, image->values, size, is_plain ? SPNG_FMT_PNG : SPNG_FMT_RGBA16, 0),
                       error))
        return false;

    for (size_t i = 0; !is_plain && i < count; i++)
        image->values[i] = image->values[4 * i] / (UINT16_MAX / image->white);
    return true;
}

bool image_decode_grey(byte_span bytes, uint32_t most_side, grey_image *image, ql_error *error)
{
    *image = (grey_image){0};
    spng_ctx *png = spng_ctx_new(0);
    struct spng_ihdr header;
    bool done = open_png(png, bytes, &header, error) &&
                ((header.width <= most_side && header.height <= most_side) ||
                 fail(error, QL_ERROR_LIMIT, "it has over %u samples a side; cut it into tiles", most_side)) &&
                read_grey(png, &header, image, error);
    spng_ctx_free(png);
    if (!done) {
        memory_free(image->values);
        *image = (grey_image){0};
    }
    return done;
}

// libjpeg only warns of stray bytes, which do no harm, and of missing data, which it fills with grey.
static bool jpeg_succeeded(tjhandle jpeg, int result, ql_error *error)
{
    if (result == 0)
        return true;

    bool warning = tjGetErrorCode(jpeg) == TJERR_WARNING;
    const char *cause = tjGetErrorStr2(jpeg);
    return (warning && !strstr(cause, "remature end")) ||
           fail(error, QL_ERROR_FORMAT, "the JPEG is damaged or cut off (%s)", cause);
}

// Photoshop stores the light that each ink lets through.
static void mix_inks(const decoded_image *image)
{
    for (uint8_t *texel = image->pixels; texel < image->pixels + pixel_bytes(image); texel += 4) {
        for (int channel = 0; channel < 3; channel++)
            texel[channel] = (uint8_t)((texel[channel] * texel[3] + 127) / 255);
        texel[3] = 255;
    }
}

// The first try stops at a warning, so that a vast image which is cut off is not filled in before it is refused.
static bool decode_jpeg(tjhandle jpeg, byte_span bytes, int format, const decoded_image *image, ql_error *error)
{
    const int tries[] = {TJFLAG_STOPONWARNING, 0};
    int result = -1;
    for (size_t i = 0; i < COUNT_OF(tries) && result != 0; i++) {
        result = tjDecompress2(jpeg, bytes.data, bytes.size, image->pixels, (int)image->width, 0, (int)image->height,
                               format, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS | tries[i]);
        if (!jpeg_succeeded(jpeg, result, error))
            return false;
    }
    return true;
}

static bool read_jpeg(byte_span bytes, bool with_pixels, decoded_image *image, ql_error *error)
{
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return fail_memory(error);

    int width = 0;
    int height = 0;
    int subsampling;
    int colorspace = TJCS_RGB;
    int result = tjDecompressHeader3(jpeg, bytes.data, bytes.size, &width, &height, &subsampling, &colorspace);
    bool done = jpeg_succeeded(jpeg, result, error) &&
                accept_size(image, (uint32_t)width, (uint32_t)height, with_pixels, error);
    if (done && with_pixels) {
        bool has_inks = colorspace == TJCS_CMYK || colorspace == TJCS_YCCK;
        done = decode_jpeg(jpeg, bytes, has_inks ? TJPF_CMYK : TJPF_RGBA, image, error);
        if (done && has_inks)
            mix_inks(image);
    }
    tjDestroy(jpeg);
    return done;
}

static bool read_webp(byte_span bytes, bool with_pixels, decoded_image *image, ql_error *error)
{
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    VP8StatusCode status = WebPGetFeatures(bytes.data, bytes.size, &config.input);
    if (status == VP8_STATUS_OK && config.input.has_animation)
        return fail(error, QL_ERROR_UNSUPPORTED, "the WebP is an animation; save one frame of it");
    if (status == VP8_STATUS_OK &&
        !accept_size(image, (uint32_t)config.input.width, (uint32_t)config.input.height, with_pixels, error))
        return false;

    if (status == VP8_STATUS_OK && with_pixels) {
        config.output.colorspace = MODE_RGBA;
        config.output.is_external_memory = true;
        config.output.u.RGBA = (WebPRGBABuffer){image->pixels, 4 * config.input.width, pixel_bytes(image)};
        status = WebPDecode(bytes.data, bytes.size, &config);
    }
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return fail_memory(error);
    return status == VP8_STATUS_OK || fail(error, QL_ERROR_FORMAT, "the WebP is damaged or cut off");
}

static bool read_ktx(byte_span bytes, bool with_pixels, decoded_image *image, ql_error *error)
{
    uint32_t width;
    uint32_t height;
    return ktx_measure(bytes, &width, &height, error) && accept_size(image, width, height, with_pixels, error) &&
           (!with_pixels || ktx_decode(bytes, image, error));
}

static bool read_image(byte_span bytes, bool with_pixels, decoded_image *image, ql_error *error)
{
    *image = (decoded_image){0};
    if (span_starts_with(bytes, "\x89PNG"))
        return read_png(bytes, with_pixels, image, error);
    if (span_starts_with(bytes, "\xff\xd8\xff"))
        return read_jpeg(bytes, with_pixels, image, error);
    if (span_starts_with(bytes, "RIFF"))
        return read_webp(bytes, with_pixels, image, error);
    if (span_starts_with(bytes, KTX_MAGIC))
        return read_ktx(bytes, with_pixels, image, error);
    return check_not_lfs_pointer(bytes, error) &&
           fail(error, QL_ERROR_FORMAT, "the image is not PNG, JPEG, WebP or KTX2");
}

bool image_measure(byte_span bytes, decoded_image *image, ql_error *error)
{
    return read_image(bytes, false, image, error);
}

bool image_decode(byte_span bytes, decoded_image *image, ql_error *error)
{
    if (read_image(bytes, true, image, error))
        return true;

    memory_free(image->pixels);
    *image = (decoded_image){0};
    return false;
}
