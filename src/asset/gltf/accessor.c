// Accessors in all their forms: strided, normalised, sparse, and with no buffer view.
#include "asset/gltf/accessor.h"

#include "asset/gltf/buffer.h"

#include <string.h>

// 0 for a number that is no component type.
static uint32_t component_size(uint32_t component)
{
    switch (component) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        return 1;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        return 2;
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return 4;
    default:
        return 0;
    }
}

static uint32_t element_size(const gltf_accessor *accessor)
{
    return accessor->width * component_size(accessor->component);
}

// glTF is little-endian, as is every machine that Vulkan runs on. Nothing is taken to be aligned.
static uint32_t load_unsigned(const uint8_t *bytes, uint32_t size)
{
    if (size == 1)
        return bytes[0];
    if (size == 2)
        return bytes[0] | (uint32_t)bytes[1] << 8u;

    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static uint32_t sparse_index(const gltf_accessor *accessor, uint32_t position)
{
    uint32_t size = component_size(accessor->sparse_component);
    return load_unsigned(accessor->sparse_indices + (size_t)position * size, size);
}

static inline const uint8_t *element_bytes(const gltf_accessor *accessor, uint32_t element)
{
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t found = sparse_index(accessor, middle);
        if (found == element)
            return accessor->sparse_values + (size_t)middle * element_size(accessor);
        if (found < element)
            low = middle + 1;
        else
            high = middle;
    }

    static const uint8_t zeros[sizeof(mat4)];
    return accessor->data ? accessor->data + (size_t)element * accessor->stride : zeros;
}

void gltf_read_floats(const gltf_accessor *accessor, uint32_t element, float *values)
{
    const uint8_t *bytes = element_bytes(accessor, element);
    if (accessor->component == COMPONENT_FLOAT) {
        memcpy(values, bytes, accessor->width * sizeof(float));
        return;
    }

    uint32_t size = component_size(accessor->component);
    bool is_signed = accessor->component == COMPONENT_INT8 || accessor->component == COMPONENT_INT16;
    float range = (float)(1ULL << (8 * size));
    float largest = (is_signed ? range / 2 : range) - 1;
    for (size_t i = 0; i < accessor->width; i++) {
        float value = (float)load_unsigned(bytes + i * size, size);
        if (value > largest)
            value -= range; // Two's complement.
        values[i] = accessor->normalized ? MAX(value / largest, -1) : value;
    }
}

uint32_t gltf_read_index(const gltf_accessor *accessor, uint32_t element)
{
    return load_unsigned(element_bytes(accessor, element), component_size(accessor->component));
}

void gltf_read_indices(const gltf_accessor *accessor, uint32_t count, uint32_t *indices)
{
    const gltf_accessor form = *accessor; // A copy, which the compiler knows that the loop does not change.
    uint32_t size = component_size(form.component);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = load_unsigned(element_bytes(&form, i), size);
}

const float *gltf_float_array(const gltf_accessor *accessor, size_t width)
{
    bool is_plain = accessor->component == COMPONENT_FLOAT && accessor->sparse_count == 0 && accessor->width == width &&
                    accessor->stride == width * sizeof(float) && (uintptr_t)accessor->data % sizeof(float) == 0;
    return is_plain ? (const void *)accessor->data : NULL;
}

static bool check_unsigned(gltf_reader *reader, const json_t *object, uint32_t component)
{
    return component == COMPONENT_UINT8 || component == COMPONENT_UINT16 || component == COMPONENT_UINT32 ||
           GLTF_MALFORMED(reader, AT(object, "componentType"), "is %u, but indices must be unsigned integers",
                          component);
}

static const uint8_t *sparse_bytes(gltf_reader *reader, const json_t *part, uint64_t size)
{
    byte_span view = gltf_view_bytes(reader, gltf_required_index(reader, part, "bufferView", &reader->views));
    return gltf_slice(reader, part, NULL, size, view).data;
}

static void check_sparse(gltf_reader *reader, const json_t *sparse, gltf_accessor *accessor)
{
    uint32_t count = gltf_required_whole(reader, sparse, "count");
    gltf_require(reader, sparse, "indices");
    gltf_require(reader, sparse, "values");
    const json_t *indices = gltf_object(reader, sparse, "indices");
    uint32_t component = gltf_required_whole(reader, indices, "componentType");
    if (!check_unsigned(reader, indices, component))
        return;

    accessor->sparse_count = count;
    accessor->sparse_component = component;
    accessor->sparse_indices = sparse_bytes(reader, indices, (uint64_t)count * component_size(component));
    accessor->sparse_values =
        sparse_bytes(reader, gltf_object(reader, sparse, "values"), (uint64_t)count * element_size(accessor));

    gltf_spend(reader, AT(sparse, "count"), count * sizeof(uint32_t)); // For the time that this loop takes.
    for (uint32_t i = 0; i < count && gltf_ok(reader); i++) {
        uint32_t index = sparse_index(accessor, i);
        if (index >= accessor->count || (i > 0 && index <= sparse_index(accessor, i - 1)))
            GLTF_MALFORMED(reader, AT(indices, NULL), "number %u is %u, but they must rise and stay below %u", i, index,
                           accessor->count);
    }
}

static void check_view(gltf_reader *reader, uint32_t view, gltf_accessor *accessor)
{
    const json_t *object = gltf_item(&reader->views, view);
    uint32_t size = element_size(accessor);
    accessor->stride = gltf_whole(reader, object, "byteStride", 0);
    if (accessor->stride == 0)
        accessor->stride = size;
    if (accessor->stride < size || accessor->stride > 256)
        GLTF_MALFORMED(reader, AT(object, "byteStride"), "is %u, and must be from %u to 256", accessor->stride, size);

    uint64_t span = accessor->count > 0 ? (uint64_t)(accessor->count - 1) * accessor->stride + size : 0;
    accessor->data = gltf_slice(reader, accessor->object, "count", span, gltf_view_bytes(reader, view)).data;
}

static uint32_t read_width(gltf_reader *reader, const json_t *object)
{
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    const char *type = gltf_text(reader, object, "type", "");
    for (uint32_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(type, types[i]) == 0)
            return i < 4 ? i + 1 : i == 6 ? 16 : 0;

    GLTF_MALFORMED(reader, AT(object, "type"), "must be SCALAR, VEC2 to VEC4, or MAT2 to MAT4");
    return 0;
}

static void check_accessor(gltf_reader *reader, const json_t *object, gltf_accessor *accessor)
{
    accessor->object = object;
    accessor->count = gltf_required_whole(reader, object, "count");
    accessor->width = read_width(reader, object);
    accessor->normalized = gltf_flag(reader, object, "normalized");
    accessor->component = gltf_required_whole(reader, object, "componentType");
    if (component_size(accessor->component) == 0)
        GLTF_MALFORMED(reader, AT(object, "componentType"), "is %u, which is no component type", accessor->component);

    uint32_t view = gltf_index(reader, object, "bufferView", &reader->views);
    if (view != GLTF_NONE)
        check_view(reader, view, accessor);

    const json_t *sparse = gltf_object(reader, object, "sparse");
    if (sparse)
        check_sparse(reader, sparse, accessor);
}

const gltf_accessor *gltf_find_accessor(gltf_reader *reader, gltf_place place, uint32_t least_width,
                                        uint32_t most_width)
{
    uint32_t index = gltf_index(reader, place.object, place.key, &reader->accessors);
    if (index == GLTF_NONE || !gltf_ok(reader))
        return NULL;

    gltf_accessor *accessor = &reader->accessor_forms[index];
    if (!accessor->object)
        check_accessor(reader, gltf_item(&reader->accessors, index), accessor);
    if (accessor->width < least_width || accessor->width > most_width)
        GLTF_MALFORMED(reader, place, "needs elements of %u numbers, but accessors[%u].type is %s", least_width, index,
                       gltf_text(reader, accessor->object, "type", ""));
    return gltf_ok(reader) ? accessor : NULL;
}

const gltf_accessor *gltf_find_attribute(gltf_reader *reader, gltf_place place, const gltf_accessor *positions,
                                         uint32_t least_width, uint32_t most_width)
{
    const gltf_accessor *accessor = gltf_find_accessor(reader, place, least_width, most_width);
    if (accessor && accessor->count < positions->count)
        GLTF_MALFORMED(reader, place, "has %u elements, but POSITION has %u", accessor->count, positions->count);
    return accessor;
}

const gltf_accessor *gltf_find_index_accessor(gltf_reader *reader, gltf_place place)
{
    const gltf_accessor *accessor = gltf_find_accessor(reader, place, 1, 1);
    return accessor && check_unsigned(reader, accessor->object, accessor->component) ? accessor : NULL;
}
