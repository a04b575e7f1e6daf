// Decodes Draco, and keeps libdraco's exceptions out of C. The counts are where its bitstream specification has them.
#include "asset/draco_shim.h"

#include <draco/compression/decode.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <new>

namespace
{
bool fail_damaged(ql_error *error)
{
    return fail(error, QL_ERROR_FORMAT, "the Draco data is damaged or cut off");
}

draco::DecoderBuffer open_buffer(byte_span bytes)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes.data), bytes.size);
    return buffer;
}

bool read_counts(byte_span bytes, draco_mesh *mesh, ql_error *error)
{
    draco::DecoderBuffer buffer = open_buffer(bytes);
    draco::DracoHeader header{};
    if (!span_starts_with(bytes, "DRACO") || !buffer.Decode(header.draco_string, sizeof header.draco_string) ||
        !buffer.Decode(&header.version_major) || !buffer.Decode(&header.version_minor) ||
        !buffer.Decode(&header.encoder_type) || !buffer.Decode(&header.encoder_method) || !buffer.Decode(&header.flags))
        return fail_damaged(error);
    if (header.version_major != 2 || header.version_minor < 2)
        return fail(error, QL_ERROR_UNSUPPORTED, "the Draco data is of version %d.%d, and glTF's is 2.2",
                    header.version_major, header.version_minor);

    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        return fail_damaged(error);

    uint8_t traversal = 0;
    bool is_read = false;
    if (header.encoder_type == draco::POINT_CLOUD)
        is_read = buffer.Decode(&mesh->vertex_count);
    else if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        is_read =
            draco::DecodeVarint(&mesh->triangle_count, &buffer) && draco::DecodeVarint(&mesh->vertex_count, &buffer);
    else
        is_read = buffer.Decode(&traversal) && draco::DecodeVarint(&mesh->vertex_count, &buffer) &&
                  draco::DecodeVarint(&mesh->triangle_count, &buffer);
    return is_read || fail_damaged(error);
}

bool take_attribute(draco::PointCloud &points, draco_request *request, ql_error *error)
{
    int32_t index = points.GetAttributeIdByUniqueId(request->id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : points.attribute(index);
    if (!attribute || attribute->num_components() < request->width)
        return fail(error, QL_ERROR_FORMAT, "the Draco data has no attribute %u of %u numbers", request->id,
                    request->width);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < points.num_points())
        return fail_damaged(error);

    request->values = static_cast<float *>(memory_zeroed(points.num_points(), request->width * sizeof(float)));
    if (!request->values)
        return fail_memory(error);

    attribute->set_normalized(attribute->normalized() || request->normalized);
    for (draco::PointIndex point(0); point < points.num_points(); ++point) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        float *numbers = request->values + size_t{point.value()} * request->width;
        if (value.value() >= attribute->size() ||
            !attribute->ConvertValue(value, static_cast<int8_t>(request->width), numbers))
            return fail_damaged(error);
    }
    return true;
}

bool take_faces(const draco::Mesh &faces, draco_mesh *mesh, ql_error *error)
{
    mesh->triangle_count = faces.num_faces();
    mesh->indices = static_cast<uint32_t *>(memory_zeroed(faces.num_faces(), sizeof(uint32_t[3])));
    if (!mesh->indices)
        return fail_memory(error);

    uint32_t *index = mesh->indices;
    for (draco::FaceIndex face(0); face < faces.num_faces(); ++face)
        for (draco::PointIndex corner : faces.face(face))
            *index++ = corner.value();
    return true;
}

bool decode(byte_span bytes, draco_request *requests, uint32_t request_count, draco_mesh *mesh, ql_error *error)
{
    draco::DecoderBuffer buffer = open_buffer(bytes);
    draco::Mesh decoded;
    draco::Decoder decoder;
    auto kind = draco::Decoder::GetEncodedGeometryType(&buffer);
    bool has_faces = kind.ok() && kind.value() == draco::TRIANGULAR_MESH;
    draco::PointCloud &points = decoded;
    if (!(has_faces ? decoder.DecodeBufferToGeometry(&buffer, &decoded)
                    : decoder.DecodeBufferToGeometry(&buffer, &points))
             .ok())
        return fail_damaged(error);

    mesh->vertex_count = points.num_points();
    for (uint32_t i = 0; i < request_count; i++)
        if (!take_attribute(points, &requests[i], error))
            return false;
    return take_faces(decoded, mesh, error);
}

template <typename Call> bool guarded(ql_error *error, Call call)
{
    try {
        return call();
    } catch (const std::bad_alloc &) {
        return fail_memory(error);
    } catch (const std::exception &) {
        return fail_damaged(error);
    }
}
} // namespace

bool draco_measure(byte_span bytes, draco_mesh *mesh, ql_error *error)
{
    *mesh = draco_mesh{};
    return guarded(error, [&] { return read_counts(bytes, mesh, error); });
}

bool draco_decode(byte_span bytes, draco_request *requests, uint32_t request_count, draco_mesh *mesh, ql_error *error)
{
    *mesh = draco_mesh{};
    return guarded(error, [&] { return decode(bytes, requests, request_count, mesh, error); });
}
