#include "asset/gltf/draco.h"

#include "asset/draco_shim.h"
#include "asset/gltf/buffer.h"

#include <string.h>
#include <xxhash.h>

enum {
    MOST_ATTRIBUTES = STREAM_INDICES + 2 * MOST_JOINT_SETS,
    BYTES_PER_ELEMENT = 64, // About what libdraco takes for each vertex and triangle that the data claims.
};

typedef struct gltf_draco {
    const json_t *ids; // By the attributes' names.
    byte_span bytes;
    draco_mesh mesh;
    bool is_decoded;

    uint32_t count;
    draco_request requests[MOST_ATTRIBUTES];
    gltf_accessor attributes[MOST_ATTRIBUTES], indices;
    uint32_t plain_count; // The fewest elements that any accessor outside the data has; or GLTF_NONE.
} gltf_draco;

// The accessors' counts are often stale, so the data's own are taken.
bool gltf_open_draco(gltf_reader *reader, gltf_primitive *primitive)
{
    const json_t *extension = gltf_extension(reader, primitive->object, "KHR_draco_mesh_compression");
    if (!extension || primitive->streams[STREAM_POSITIONS]->data)
        return false;

    gltf_require(reader, extension, "attributes");
    const json_t *ids = gltf_object(reader, extension, "attributes");
    gltf_require(reader, ids, "POSITION");
    byte_span bytes = gltf_view_bytes(reader, gltf_required_index(reader, extension, "bufferView", &reader->views));
    gltf_draco *draco = gltf_ok(reader) ? GLTF_SCRATCH(reader, gltf_draco, 1) : NULL;
    if (!draco)
        return false;

    *draco = (gltf_draco){ids, bytes, .plain_count = GLTF_NONE};
    ql_error cause;
    if (!draco_measure(bytes, &draco->mesh, &cause))
        return gltf_fail(reader, cause.status, AT(extension, NULL), "%s", cause.message);
    uint64_t elements = (uint64_t)draco->mesh.vertex_count + draco->mesh.triangle_count;
    if (!gltf_spend(reader, AT(extension, NULL), sizeof *draco + elements * BYTES_PER_ELEMENT))
        return false;

    bool has_faces = draco->mesh.triangle_count > 0;
    draco->indices = (gltf_accessor){extension, has_faces ? 3 * draco->mesh.triangle_count : draco->mesh.vertex_count,
                                     1, COMPONENT_UINT32, .stride = sizeof(uint32_t)};
    primitive->draco = draco;
    primitive->mode = has_faces ? MODE_TRIANGLES : MODE_POINTS;
    primitive->streams[STREAM_INDICES] = &draco->indices;
    return true;
}

uint64_t gltf_draco_key(const gltf_primitive *primitive)
{
    const gltf_draco *draco = primitive->draco;
    return draco ? XXH3_64bits(&draco->bytes, sizeof draco->bytes) : 0;
}

static void bind_attribute(gltf_reader *reader, gltf_primitive *primitive, const gltf_accessor **stream)
{
    gltf_draco *draco = primitive->draco;
    const json_t *attributes = gltf_object(reader, primitive->object, "attributes");
    for (void *at = json_object_iter((json_t *)draco->ids); at && *stream;
         at = json_object_iter_next((json_t *)draco->ids, at)) {
        const char *name = json_object_iter_key(at);
        uint32_t index = gltf_index(reader, attributes, name, &reader->accessors);
        if (index == GLTF_NONE || &reader->accessor_forms[index] != *stream)
            continue;

        uint32_t width = (*stream)->width;
        draco->requests[draco->count] =
            (draco_request){gltf_whole(reader, draco->ids, name, 0), width, (*stream)->normalized, NULL};
        draco->attributes[draco->count] =
            (gltf_accessor){(*stream)->object, 0, width, COMPONENT_FLOAT, .stride = width * sizeof(float)};
        *stream = &draco->attributes[draco->count++];
        return;
    }
    if (*stream)
        draco->plain_count = MIN(draco->plain_count, (*stream)->count);
}

// Morph targets are never in the data.
void gltf_bind_draco(gltf_reader *reader, gltf_primitive *primitive)
{
    gltf_draco *draco = primitive->draco;
    gltf_bindings *bindings = &primitive->bindings;
    if (!draco || !gltf_spend(reader, AT(draco->ids, NULL), json_object_size(draco->ids) * MOST_ATTRIBUTES))
        return;

    if (bindings->target_count > 0)
        draco->plain_count = primitive->streams[STREAM_POSITIONS]->count; // No target has fewer.
    for (int i = 0; i < STREAM_INDICES; i++)
        bind_attribute(reader, primitive, &primitive->streams[i]);
    for (uint32_t set = 0; set < bindings->set_count; set++) {
        bind_attribute(reader, primitive, &bindings->joints[set]);
        bind_attribute(reader, primitive, &bindings->weights[set]);
    }
}

static bool deforms(const gltf_primitive *primitive)
{
    return primitive->bindings.set_count + primitive->bindings.target_count > 0;
}

bool gltf_identify_draco(const gltf_primitive *primitive, cache_key *key)
{
    const gltf_draco *draco = primitive->draco;
    if (!draco || draco->plain_count != GLTF_NONE || deforms(primitive))
        return false;

    uint32_t forms[STREAM_INDICES][3] = {0};
    for (int i = 0; i < STREAM_INDICES; i++) {
        const draco_request *request =
            primitive->streams[i] ? &draco->requests[primitive->streams[i] - draco->attributes] : NULL;
        if (request)
            memcpy(forms[i], (uint32_t[]){request->id, request->width, request->normalized}, sizeof forms[i]);
    }
    *key = cache_key_add(cache_key_add(*key, forms, sizeof forms), draco->bytes.data, draco->bytes.size);
    return true;
}

bool gltf_decode_draco(gltf_primitive *primitive)
{
    gltf_draco *draco = primitive->draco;
    if (!draco || draco->is_decoded)
        return !draco || primitive->fault.status == QL_OK;

    draco->is_decoded = true;
    draco_mesh *mesh = &draco->mesh;
    if (!draco_decode(draco->bytes, draco->requests, draco->count, mesh, &primitive->fault))
        return false;
    if (draco->indices.count != (primitive->mode == MODE_POINTS ? mesh->vertex_count : 3 * mesh->triangle_count))
        return fail(&primitive->fault, QL_ERROR_FORMAT, "the Draco data does not hold as much as it claims");
    if (mesh->vertex_count > draco->plain_count)
        return fail(&primitive->fault, QL_ERROR_FORMAT,
                    "the Draco data has %u vertices, but an accessor beside it only %u", mesh->vertex_count,
                    draco->plain_count);

    for (uint32_t i = 0; i < draco->count; i++) {
        draco->attributes[i].data = (const uint8_t *)draco->requests[i].values;
        draco->attributes[i].count = mesh->vertex_count;
    }
    draco->indices.data = (const uint8_t *)mesh->indices;
    if (primitive->mode == MODE_POINTS)
        primitive->streams[STREAM_INDICES] = NULL;
    return true;
}

void gltf_free_draco(gltf_primitive *primitive)
{
    gltf_draco *draco = primitive->draco;
    if (!draco)
        return;

    for (uint32_t i = 0; i < draco->count; i++) {
        memory_free(draco->requests[i].values);
        draco->requests[i].values = NULL;
    }
    memory_free(draco->mesh.indices);
    draco->mesh.indices = NULL;
    draco->is_decoded = false;
}

static void decode_if_deformed(void *context, uint32_t index)
{
    gltf_primitive *primitive = ((gltf_reader *)context)->primitives.items[index];
    if (deforms(primitive))
        gltf_decode_draco(primitive);
}

void gltf_decode_deformed(gltf_reader *reader)
{
    bool is_needed = false;
    for (uint32_t i = 0; i < reader->primitives.count; i++)
        is_needed |= reader->primitives.items[i]->draco && deforms(reader->primitives.items[i]);
    if (is_needed)
        jobs_for(reader->tools->pool, reader->primitives.count, decode_if_deformed, reader);
    gltf_report_primitives(reader);
}
