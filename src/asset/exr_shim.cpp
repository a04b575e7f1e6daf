// Reads and writes EXR in memory, and keeps OpenEXR's exceptions out of C.
#include "asset/exr_shim.h"

extern "C" {
#include "asset/mips.h"
}

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <string>

namespace
{
constexpr std::array<const char *, 3> rgb_names = {"R", "G", "B"};

class span_stream : public Imf::IStream
{
  public:
    explicit span_stream(byte_span source) : Imf::IStream("EXR"), bytes(source)
    {
    }

    bool read(char *to, int count) override
    {
        if (count < 0 || position > bytes.size || static_cast<size_t>(count) > bytes.size - position)
            throw Iex::InputExc("The file is cut off.");
        std::memcpy(to, bytes.data + position, static_cast<size_t>(count));
        position += static_cast<size_t>(count);
        return position < bytes.size;
    }

    uint64_t tellg() override
    {
        return position;
    }

    void seekg(uint64_t to) override
    {
        position = to;
    }

  private:
    byte_span bytes;
    uint64_t position = 0;
};

// Opening a file allocates by its size, so the header is first read alone.
bool read_size(byte_span bytes, float_image *image, ql_error *error)
{
    span_stream stream(bytes);
    int magic = 0;
    int version = 0;
    Imf::Xdr::read<Imf::StreamIO>(stream, magic);
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    Imf::Header header;
    header.readFrom(stream, version);
    header.sanityCheck(Imf::isTiled(version));

    const Imath::Box2i &window = header.dataWindow();
    auto width = static_cast<uint64_t>(int64_t{window.max.x} - window.min.x + 1);
    auto height = static_cast<uint64_t>(int64_t{window.max.y} - window.min.y + 1);
    image->width = static_cast<uint32_t>(width);
    image->height = static_cast<uint32_t>(height);
    return texture_check_size(width, height, error);
}

// The channel that gives one of red, green and blue; empty if there is none. Blender names them "Layer.Combined.R".
std::string find_channel(const Imf::ChannelList &channels, const std::string &color)
{
    if (channels.findChannel(color))
        return color;

    std::string suffix = "." + color;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        std::string name = channel.name();
        if (name.size() > suffix.size() && name.compare(name.size() - suffix.size(), suffix.size(), suffix) == 0)
            return name;
    }
    return "";
}

bool read_pixels(byte_span bytes, float_image *image, ql_error *error)
{
    span_stream stream(bytes);
    Imf::InputFile file(stream);
    const Imf::ChannelList &channels = file.header().channels();
    const Imath::Box2i &window = file.header().dataWindow();
    bool grey = find_channel(channels, "R").empty() && channels.findChannel("Y") && !channels.findChannel("RY");

    size_t count = size_t{image->width} * image->height;
    image->values = static_cast<float *>(memory_zeroed(count, sizeof(float[3])));
    if (!image->values)
        return fail_memory(error);

    Imf::FrameBuffer frame;
    for (size_t i = 0; i < (grey ? 1 : rgb_names.size()); i++) {
        std::string name = grey ? "Y" : find_channel(channels, rgb_names[i]);
        if (name.empty())
            return fail(error, QL_ERROR_UNSUPPORTED, "the EXR has no channel %s; save it as RGB", rgb_names[i]);
        frame.insert(name, Imf::Slice::Make(Imf::FLOAT, image->values + i, window, sizeof(float[3])));
    }
    file.setFrameBuffer(frame);
    file.readPixels(window.min.y, window.max.y);

    for (size_t i = 0; grey && i < count; i++)
        image->values[3 * i + 1] = image->values[3 * i + 2] = image->values[3 * i];
    return true;
}

bool fail_with(const std::exception &cause, ql_status status, const char *what, ql_error *error)
{
    if (dynamic_cast<const std::bad_alloc *>(&cause))
        return fail_memory(error);

    return fail(error, status, "%s (%s)", what, cause.what());
}
} // namespace

bool exr_decode(byte_span bytes, float_image *image, ql_error *error)
{
    try {
        return read_size(bytes, image, error) && read_pixels(bytes, image, error);
    } catch (const std::exception &cause) {
        return fail_with(cause, QL_ERROR_FORMAT, "the EXR is damaged or cut off", error);
    }
}

bool exr_encode(const exr_channel *channels, uint32_t count, uint32_t width, uint32_t height, byte_buffer *file,
                ql_error *error)
{
    try {
        Imf::Header header(static_cast<int>(width), static_cast<int>(height));
        header.compression() = Imf::ZIP_COMPRESSION;
        header.zipCompressionLevel() = 1;
        Imf::FrameBuffer frame;
        for (const exr_channel *channel = channels; channel < channels + count; channel++) {
            size_t stride = channel->stride * sizeof(float);
            char *values = const_cast<char *>(reinterpret_cast<const char *>(channel->values));
            header.channels().insert(channel->name, Imf::Channel(Imf::FLOAT));
            if (values) // OpenEXR writes zeros for a channel that has no slice.
                frame.insert(channel->name, Imf::Slice(Imf::FLOAT, values, stride, stride * width));
        }

        Imf::StdOSStream stream;
        {
            Imf::OutputFile output(stream, header); // Finishes the file as it is destroyed.
            output.setFrameBuffer(frame);
            output.writePixels(static_cast<int>(height));
        }

        std::string bytes = stream.str();
        *file = byte_buffer{static_cast<uint8_t *>(memory_allocate(bytes.size())), bytes.size()};
        if (!file->data)
            return fail_memory(error);
        std::memcpy(file->data, bytes.data(), file->size);
        return true;
    } catch (const std::exception &cause) {
        return fail_with(cause, QL_ERROR_FILE, "cannot encode the EXR", error);
    }
}
