#include "encoders.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputFile.h>
#include <draco/compression/encode.h>
#include <half.h>

extern "C" void *test_allocate(size_t count, size_t item_size);

static_assert(int{EXR_COMPRESSIONS} <= Imf::NUM_COMPRESSION_METHODS, "OpenEXR has them all");

static byte_buffer keep(const char *bytes, size_t size)
{
    return {static_cast<uint8_t *>(memcpy(test_allocate(size, 1), bytes, size)), size};
}

byte_buffer test_draco(const draco_source *source)
{
    draco::Mesh mesh;
    mesh.set_num_points(source->vertex_count);
    for (uint32_t i = 0; i < source->stream_count; i++) {
        const draco_stream &stream = source->streams[i];
        const void *data = stream.floats ? static_cast<const void *>(stream.floats) : stream.bytes;
        size_t stride = stream.width * (stream.floats ? sizeof(float) : 1);
        draco::GeometryAttribute form;
        form.Init(i == 0 ? draco::GeometryAttribute::POSITION : draco::GeometryAttribute::GENERIC, nullptr,
                  stream.width, stream.floats ? draco::DT_FLOAT32 : draco::DT_UINT8, false,
                  static_cast<int64_t>(stride), 0);
        mesh.attribute(mesh.AddAttribute(form, true, source->vertex_count))
            ->buffer()
            ->Write(0, data, stride * source->vertex_count);
    }
    for (const uint16_t *at = source->indices; at != source->indices + 3 * source->triangle_count; at += 3)
        mesh.AddFace({draco::PointIndex(at[0]), draco::PointIndex(at[1]), draco::PointIndex(at[2])});

    draco::Encoder encoder;
    draco::EncoderBuffer buffer;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
    if (source->keeps_order)
        encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    if (!(source->indices ? encoder.EncodeMeshToBuffer(mesh, &buffer) : encoder.EncodePointCloudToBuffer(mesh, &buffer))
             .ok())
        abort();
    return keep(buffer.data(), buffer.size());
}

byte_buffer test_exr(const float *values, uint32_t width, uint32_t height, int compression, bool has_floats,
                     bool is_tiled)
{
    const std::vector<half> halves(values, values + size_t{3} * width * height);
    Imf::PixelType type = has_floats ? Imf::FLOAT : Imf::HALF;
    Imf::Header header(static_cast<int>(width), static_cast<int>(height));
    header.compression() = static_cast<Imf::Compression>(compression);
    Imf::FrameBuffer frame;
    for (size_t i = 0; i < 3; i++) {
        const std::string name(1, "RGB"[i]);
        const void *first = has_floats ? static_cast<const void *>(values + i) : &halves[i];
        header.channels().insert(name, Imf::Channel(type));
        frame.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), has_floats ? 12 : 6));
    }

    Imf::StdOSStream stream;
    if (is_tiled) {
        header.setTileDescription(Imf::TileDescription());
        Imf::TiledOutputFile file(stream, header);
        file.setFrameBuffer(frame);
        file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
    } else {
        Imf::OutputFile file(stream, header);
        file.setFrameBuffer(frame);
        file.writePixels(static_cast<int>(height));
    }
    return keep(stream.str().data(), stream.str().size());
}
