// The KTX File Format Specification 2.0. Formats have their numbers from Vulkan.
#include "asset/ktx.h"

#include "asset/block.h"
#include "base/array.h"
#include "base/maths.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum {
    SCHEME_NONE = 0,
    SCHEME_ZSTD = 2,
    SCHEME_ZLIB = 3,
};

typedef struct ktx_header {
    char magic[12];
    uint32_t format, type_size, width, height, depth, layers, faces, levels, scheme;
    uint32_t descriptor_at, descriptor_size, notes_at, notes_size;
    uint64_t global_at, global_size;
    uint64_t mip_at, mip_size, inflated_size; // Of the largest mip, which is listed first.
} ktx_header;

typedef enum ktx_coding {
    CODING_BYTES,
    CODING_SHORTS,
    CODING_BC1,
    CODING_BC2,
    CODING_BC3,
    CODING_BC4,
    CODING_BC5,
    CODING_BC7,
} ktx_coding;

// A texture's use says whether it is sRGB, as it does for a PNG, so a format and its twin are read alike.
typedef struct ktx_format {
    uint32_t number, twin;
    ktx_coding coding;
    uint32_t bytes; // Of a texel or a block.
    char swizzle[5];
    bool is_signed;
} ktx_format;

static const ktx_format formats[] = {
    {9, 15, CODING_BYTES, 1, "r001", false},   {16, 22, CODING_BYTES, 2, "rg01", false},
    {23, 29, CODING_BYTES, 3, "rgb1", false},  {30, 36, CODING_BYTES, 3, "bgr1", false},
    {37, 43, CODING_BYTES, 4, "rgba", false},  {44, 50, CODING_BYTES, 4, "bgra", false},
    {70, 70, CODING_SHORTS, 2, "r001", false}, {77, 77, CODING_SHORTS, 4, "rg01", false},
    {84, 84, CODING_SHORTS, 6, "rgb1", false}, {91, 91, CODING_SHORTS, 8, "rgba", false},
    {131, 132, CODING_BC1, 8, "rgb1", false},  {133, 134, CODING_BC1, 8, "rgba", false},
    {135, 136, CODING_BC2, 16, "rgba", false}, {137, 138, CODING_BC3, 16, "rgba", false},
    {139, 139, CODING_BC4, 8, "r001", false},  {140, 140, CODING_BC4, 8, "r001", true},
    {141, 141, CODING_BC5, 16, "rg01", false}, {142, 142, CODING_BC5, 16, "rg01", true},
    {145, 146, CODING_BC7, 16, "rgba", false},
};

static bool fail_damaged(ql_error *error)
{
    return fail(error, QL_ERROR_FORMAT, "the KTX2 image is damaged or cut off");
}

// NULL on failure.
static const ktx_format *read_header(byte_span file, ktx_header *header, ql_error *error)
{
    *header = (ktx_header){0};
    memcpy(header, file.data, MIN(file.size, sizeof *header));
    const ktx_format *format = formats;
    while (format < formats + COUNT_OF(formats) && format->number != header->format && format->twin != header->format)
        format++;

    if (span_starts_with(file, KTX_MAGIC " 11"))
        fail(error, QL_ERROR_UNSUPPORTED, "the image is KTX 1; convert it with `ktx2ktx2 IN.ktx`");
    else if (file.size < sizeof *header || header->mip_at > file.size || header->mip_size > file.size - header->mip_at)
        fail_damaged(error);
    else if (header->format == 0)
        fail(error, QL_ERROR_UNSUPPORTED,
             "the image is Basis Universal, which is not supported; convert a model with `npx @gltf-transform/cli "
             "ktxdecompress IN.glb OUT.glb`, or an image with `ktx extract --transcode rgba8 IN.ktx2 OUT.png`");
    else if (format == formats + COUNT_OF(formats))
        fail(error, QL_ERROR_UNSUPPORTED,
             "the KTX2 image has Vulkan format %u; save it with 8 or 16 bits a channel, or as BC1 to BC5 or BC7",
             header->format);
    else if (header->depth > 1 || header->layers > 1 || header->faces > 1)
        fail(error, QL_ERROR_UNSUPPORTED, "the KTX2 image is a cube, an array or a volume, and not one picture");
    else if (header->scheme != SCHEME_NONE && header->scheme != SCHEME_ZSTD && header->scheme != SCHEME_ZLIB)
        fail(error, QL_ERROR_UNSUPPORTED, "the KTX2 image has supercompression %u, not zstd or zlib", header->scheme);
    else
        return format;
    return NULL;
}

bool ktx_measure(byte_span file, uint32_t *width, uint32_t *height, ql_error *error)
{
    ktx_header header;
    bool is_read = read_header(file, &header, error) != NULL;
    *width = header.width;
    *height = MAX(header.height, 1); // A lone row has none.
    return is_read;
}

// Copies `count` letters of a key's value, if the file has them.
static void read_note(byte_span file, const ktx_header *header, const char *key, char *value, size_t count)
{
    size_t key_size = strlen(key) + 1;
    uint64_t end = MIN((uint64_t)header->notes_at + header->notes_size, file.size);
    uint32_t size = 0;
    for (uint64_t at = header->notes_at + (uint64_t)sizeof size; at < end; at += align_up(size, 4) + sizeof size) {
        memcpy(&size, file.data + at - sizeof size, sizeof size);
        if (size <= end - at && size >= key_size + count && memcmp(file.data + at, key, key_size) == 0)
            memcpy(value, file.data + at + key_size, count);
    }
}

// A signed channel's ends keep their order when they are moved up to be unsigned.
static texel_block decode_block(const ktx_format *format, const uint8_t *stored)
{
    static const texture_format own_formats[] = {[CODING_BC1] = TEXTURE_BC1_SRGB,
                                                 [CODING_BC3] = TEXTURE_BC3_SRGB,
                                                 [CODING_BC4] = TEXTURE_BC4,
                                                 [CODING_BC5] = TEXTURE_BC5};
    if (format->coding == CODING_BC7)
        return block_decode_bc7(stored);
    if (format->coding == CODING_BC2)
        return block_decode_bc2(stored);

    uint8_t bytes[16];
    memcpy(bytes, stored, format->bytes);
    for (uint32_t i = 0; format->is_signed && i < format->bytes; i++)
        bytes[i] ^= i % 8 < 2 ? 0x80U : 0;
    return block_decode(own_formats[format->coding], bytes);
}

static void unpack_blocks(const ktx_format *format, const uint8_t *bytes, const decoded_image *image)
{
    for (size_t top = 0; top < image->height; top += BLOCK_SIDE) {
        for (size_t left = 0; left < image->width; left += BLOCK_SIDE, bytes += format->bytes) {
            texel_block block = decode_block(format, bytes);
            for (size_t row = 0; row < MIN(BLOCK_SIDE, image->height - top); row++)
                memcpy(image->pixels + 4 * ((top + row) * image->width + left), block.texels[BLOCK_SIDE * row],
                       4 * MIN(BLOCK_SIDE, image->width - left));
        }
    }
}

// Of 16 bits, the high byte is kept.
static void unpack_texels(const ktx_format *format, const uint8_t *bytes, const decoded_image *image)
{
    size_t step = format->coding == CODING_SHORTS ? 2 : 1;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++, bytes += format->bytes)
        for (size_t channel = 0; channel < 4; channel++)
            image->pixels[4 * i + channel] = channel * step < format->bytes ? bytes[channel * step + step - 1] : 0;
}

static void apply_swizzle(const char swizzle[4], const decoded_image *image)
{
    static const char sources[6] = "rgba01";
    if (memcmp(swizzle, sources, 4) == 0)
        return;

    size_t picks[4];
    for (size_t channel = 0; channel < 4; channel++) {
        const char *found = memchr(sources, swizzle[channel], sizeof sources);
        picks[channel] = found ? (size_t)(found - sources) : channel;
    }
    for (uint8_t *texel = image->pixels; texel < image->pixels + 4 * (size_t)image->width * image->height; texel += 4) {
        const uint8_t values[] = {texel[0], texel[1], texel[2], texel[3], 0, 255};
        for (size_t channel = 0; channel < 4; channel++)
            texel[channel] = values[picks[channel]];
    }
}

static void flip_rows(const decoded_image *image)
{
    size_t row_bytes = 4 * (size_t)image->width;
    for (size_t row = 0; row < image->height / 2; row++) {
        uint8_t *upper = image->pixels + row * row_bytes;
        uint8_t *lower = image->pixels + (image->height - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}

static bool inflate_mip(uint32_t scheme, byte_span stored, byte_buffer mip)
{
    if (scheme == SCHEME_ZSTD)
        return ZSTD_decompress(mip.data, mip.size, stored.data, stored.size) == mip.size;

    uLongf size = (uLongf)mip.size;
    return uncompress(mip.data, &size, stored.data, (uLong)stored.size) == Z_OK && size == mip.size;
}

bool ktx_decode(byte_span file, const decoded_image *image, ql_error *error)
{
    ktx_header header;
    const ktx_format *format = read_header(file, &header, error);
    if (!format)
        return false;

    bool has_blocks = format->coding >= CODING_BC1;
    uint32_t side = has_blocks ? BLOCK_SIDE : 1;
    size_t size = (size_t)divide_up(image->width, side) * divide_up(image->height, side) * format->bytes;
    byte_span stored = {file.data + header.mip_at, header.mip_size};
    uint8_t *inflated = header.scheme == SCHEME_NONE ? NULL : memory_allocate(size);
    if (header.scheme != SCHEME_NONE && !inflated)
        return fail_memory(error);

    bool is_whole = inflated ? inflate_mip(header.scheme, stored, (byte_buffer){inflated, size}) : stored.size >= size;
    if (is_whole)
        (has_blocks ? unpack_blocks : unpack_texels)(format, inflated ? inflated : stored.data, image);
    memory_free(inflated);
    if (!is_whole)
        return fail_damaged(error);

    char swizzle[] = "rgba";
    char orientation[] = "rd";
    read_note(file, &header, "KTXswizzle", swizzle, 4);
    read_note(file, &header, "KTXorientation", orientation, 2);
    apply_swizzle(format->swizzle, image);
    apply_swizzle(swizzle, image);
    if (orientation[1] == 'u')
        flip_rows(image);
    return true;
}
