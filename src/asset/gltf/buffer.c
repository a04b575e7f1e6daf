// Buffers and buffer views, with EXT_meshopt_compression. A compressed view's fallback buffer is never read.
#include "asset/gltf/buffer.h"

#include "asset/gltf/reference.h"

#include <meshoptimizer.h>
#include <string.h>

static byte_span buffer_bytes(gltf_reader *reader, uint32_t index)
{
    if (!gltf_ok(reader))
        return (byte_span){0};
    if (reader->buffer_bytes[index].data)
        return reader->buffer_bytes[index];

    const json_t *buffer = gltf_item(&reader->buffers, index);
    uint32_t length = gltf_required_whole(reader, buffer, "byteLength");
    const char *uri = gltf_text(reader, buffer, "uri", NULL);
    byte_span bytes = reader->binary_chunk;
    ql_error cause;

    // A large file that is cut off is refused unread. A small one may prove to be a Git LFS pointer.
    const uint64_t large_bytes = 1 << 20;
    uint64_t size = uri && length > large_bytes ? gltf_size_on_disk(reader, uri) : UINT64_MAX;
    if (size > large_bytes && size < length)
        bytes.size = size;
    else if (uri && !gltf_follow(reader, uri, &bytes, &cause))
        gltf_fail(reader, cause.status, AT(buffer, "uri"), "%s", cause.message);
    if (!uri && (index > 0 || !bytes.data))
        GLTF_MALFORMED(reader, AT(buffer, "uri"), "is missing, and no binary chunk stands for it");
    if (bytes.size < length)
        GLTF_MALFORMED(reader, AT(buffer, "byteLength"), "is %u, but the data is cut off after %zu bytes", length,
                       bytes.size);

    if (gltf_ok(reader))
        reader->buffer_bytes[index] = (byte_span){bytes.data, length};
    return reader->buffer_bytes[index];
}

byte_span gltf_slice(gltf_reader *reader, const json_t *object, const char *size_key, uint64_t size, byte_span whole)
{
    uint32_t offset = gltf_whole(reader, object, "byteOffset", 0);
    if (offset > whole.size)
        GLTF_MALFORMED(reader, AT(object, "byteOffset"), "is %u, but there are only %zu bytes", offset, whole.size);
    else if (size > whole.size - offset)
        GLTF_MALFORMED(reader, AT(object, size_key), "needs %llu bytes from offset %u, but there are only %zu",
                       (unsigned long long)size, offset, whole.size - offset);
    return gltf_ok(reader) ? (byte_span){whole.data + offset, size} : (byte_span){0};
}

// A view and its compressed form name their bytes in the same way.
static byte_span stored_bytes(gltf_reader *reader, const json_t *object)
{
    uint32_t length = gltf_required_whole(reader, object, "byteLength");
    byte_span buffer = buffer_bytes(reader, gltf_required_index(reader, object, "buffer", &reader->buffers));
    return gltf_slice(reader, object, "byteLength", length, buffer);
}

typedef struct meshopt_codec {
    int (*decode)(void *to, size_t count, size_t stride, const unsigned char *from, size_t size);
    void (*filter)(void *data, size_t count, size_t stride);
} meshopt_codec;

// meshoptimizer asserts what is checked here.
static meshopt_codec choose_codec(gltf_reader *reader, const json_t *packed, uint32_t count, uint32_t stride)
{
    const char *mode = gltf_text(reader, packed, "mode", "");
    const char *filter = gltf_text(reader, packed, "filter", "NONE");
    meshopt_codec codec = {0};
    bool stride_fits = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0) {
        codec.decode = meshopt_decodeVertexBuffer;
        stride_fits = stride > 0 && stride <= 256 && stride % 4 == 0;
    } else if (strcmp(mode, "TRIANGLES") == 0) {
        codec.decode = meshopt_decodeIndexBuffer;
        if (count % 3 != 0)
            GLTF_MALFORMED(reader, AT(packed, "count"), "is %u, which is not a multiple of 3", count);
    } else if (strcmp(mode, "INDICES") == 0) {
        codec.decode = meshopt_decodeIndexSequence;
    } else {
        GLTF_MALFORMED(reader, AT(packed, "mode"), "must be ATTRIBUTES, TRIANGLES or INDICES");
    }

    if (strcmp(filter, "OCTAHEDRAL") == 0) {
        codec.filter = meshopt_decodeFilterOct;
        stride_fits = stride_fits && (stride == 4 || stride == 8);
    } else if (strcmp(filter, "QUATERNION") == 0) {
        codec.filter = meshopt_decodeFilterQuat;
        stride_fits = stride_fits && stride == 8;
    } else if (strcmp(filter, "EXPONENTIAL") == 0) {
        codec.filter = meshopt_decodeFilterExp;
        stride_fits = stride_fits && stride % 4 == 0;
    } else if (strcmp(filter, "NONE") != 0) {
        GLTF_MALFORMED(reader, AT(packed, "filter"), "must be NONE, OCTAHEDRAL, QUATERNION or EXPONENTIAL");
    }

    if (!stride_fits)
        GLTF_MALFORMED(reader, AT(packed, "byteStride"), "is %u, which does not suit the mode and filter", stride);
    return codec;
}

static byte_span decompress(gltf_reader *reader, const json_t *packed)
{
    uint32_t count = gltf_required_whole(reader, packed, "count");
    uint32_t stride = gltf_required_whole(reader, packed, "byteStride");
    meshopt_codec codec = choose_codec(reader, packed, count, stride);
    byte_span source = stored_bytes(reader, packed);

    size_t size = (size_t)count * stride;
    uint8_t *data = gltf_spend(reader, AT(packed, "count"), size) ? GLTF_SCRATCH(reader, uint8_t, size) : NULL;
    if (!data || !codec.decode)
        return (byte_span){0};

    if (codec.decode(data, count, stride, source.data, source.size) != 0) {
        GLTF_MALFORMED(reader, AT(packed, NULL), "the compressed data is damaged or cut off");
        return (byte_span){0};
    }
    if (codec.filter)
        codec.filter(data, count, stride);
    return (byte_span){data, size};
}

byte_span gltf_view_bytes(gltf_reader *reader, uint32_t view)
{
    if (view == GLTF_NONE || !gltf_ok(reader))
        return (byte_span){0};

    if (!reader->view_bytes[view].data) {
        const json_t *object = gltf_item(&reader->views, view);
        const json_t *packed = gltf_extension(reader, object, "EXT_meshopt_compression");
        reader->view_bytes[view] = packed ? decompress(reader, packed) : stored_bytes(reader, object);
    }
    return reader->view_bytes[view];
}
