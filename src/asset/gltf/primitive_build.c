// Reads one checked primitive's accessors, and builds its mesh.
#include "asset/gltf/primitive.h"

#include "asset/mesh_import.h"

// Which of the primitive's listed vertices a triangle's corner is.
static uint32_t listed_vertex(gltf_mode mode, uint32_t triangle, uint32_t corner)
{
    if (mode == MODE_TRIANGLES)
        return 3 * triangle + corner;
    if (mode == MODE_FAN)
        return corner == 0 ? 0 : triangle + corner;
    return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner); // Every other one is turned over.
}

static bool read_corners(gltf_primitive *primitive, uint32_t *corners)
{
    const gltf_accessor *indices = primitive->streams[STREAM_INDICES];
    uint32_t count = 3 * primitive->triangle_count;
    if (indices && primitive->mode == MODE_TRIANGLES) {
        gltf_read_indices(indices, count, corners);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t listed = listed_vertex(primitive->mode, i / 3, i % 3);
            corners[i] = indices ? gltf_read_index(indices, listed) : listed;
        }
    }

    uint32_t vertex_count = primitive->streams[STREAM_POSITIONS]->count;
    for (uint32_t i = 0; i < count; i++)
        if (corners[i] >= vertex_count)
            return fail(&primitive->fault, QL_ERROR_FORMAT, "index %u is %u, but there are only %u vertices",
                        listed_vertex(primitive->mode, i / 3, i % 3), corners[i], vertex_count);
    return true;
}

// Reads these vertices or, with none given, the first `count`. NULL when memory runs out.
static const float *read_stream(const gltf_accessor *accessor, size_t width, const uint32_t *vertices, uint32_t count,
                                arena *memory)
{
    const float *stored = vertices ? NULL : gltf_float_array(accessor, width);
    if (stored)
        return stored;

    float *values = ARENA_NEW(memory, float, count *width);
    for (uint32_t i = 0; values && i < count; i++) {
        values[(i + 1) * width - 1] = 1; // The alpha of a colour that has none.
        gltf_read_floats(accessor, vertices ? vertices[i] : i, &values[i * width]);
    }
    return values;
}

static alpha_range measure_alpha(const float4 *colors, uint32_t count)
{
    alpha_range range = colors ? (alpha_range){INFINITY, 0} : (alpha_range){1, 1};
    for (uint32_t i = 0; colors && i < count; i++)
        range = (alpha_range){fminf(range.least, colors[i].w), fmaxf(range.most, colors[i].w)};
    return range;
}

static bool read_source(gltf_primitive *primitive, arena *memory, mesh_source *source)
{
    uint32_t corner_count = 3 * primitive->triangle_count;
    uint32_t *corners = ARENA_NEW(memory, uint32_t, corner_count);
    if (!corners)
        return fail_memory(&primitive->fault);
    if (!read_corners(primitive, corners))
        return false;

    // Many small primitives may share one great vertex array, so a small one reads only its own corners.
    uint32_t vertex_count = primitive->streams[STREAM_POSITIONS]->count;
    const uint32_t *picked = corner_count < vertex_count ? corners : NULL;
    vertex_count = MIN(vertex_count, corner_count);

    static const size_t widths[STREAM_INDICES] = {3, 3, 4, 2, 2, 4};
    const void *arrays[STREAM_INDICES] = {0};
    for (int i = 0; i < STREAM_INDICES; i++) {
        if (!primitive->streams[i])
            continue;
        arrays[i] = read_stream(primitive->streams[i], widths[i], picked, vertex_count, memory);
        if (!arrays[i])
            return fail_memory(&primitive->fault);
    }

    const texture_swatch *swatch = primitive->mask ? primitive->mask->swatch : NULL;
    bool needs_tangents = primitive->tangent_uv_set != NO_TANGENTS;
    *source = (mesh_source){.vertex_count = vertex_count,
                            .positions = arrays[STREAM_POSITIONS],
                            .normals = arrays[STREAM_NORMALS],
                            .tangents = arrays[STREAM_TANGENTS],
                            .uvs = {arrays[STREAM_UVS_0], arrays[STREAM_UVS_1]},
                            .colors = arrays[STREAM_COLORS],
                            .index_count = corner_count,
                            .indices = picked ? NULL : corners,
                            .needs_tangents = needs_tangents,
                            .tangent_uv_set = needs_tangents ? primitive->tangent_uv_set : 0,
                            .material = mesh_material_from(primitive->material, swatch)};
    primitive->vertex_alpha = measure_alpha(source->colors, vertex_count);
    return gltf_read_bindings(&primitive->bindings, picked, vertex_count, memory, &source->bindings) ||
           fail_memory(&primitive->fault);
}

// The key is of the decoded arrays, so the same mesh in another file or layout is found too. They are read again if it
// must be built, which costs little beside that, and keeps only those in hand in memory.
static bool identify(void *subject, cache_key *key)
{
    arena memory = {0};
    mesh_source source = {0};
    bool has_key = read_source(subject, &memory, &source) && mesh_identify(&source, key);
    arena_free(&memory);
    return has_key;
}

static bool build(void *subject, const importer *tools, progress *meter)
{
    gltf_primitive *primitive = subject;
    arena memory = {0};
    mesh_source source = {0};
    bool built = read_source(primitive, &memory, &source);
    source.meter = meter;
    built = built && mesh_build(&source, tools->pool, &primitive->mesh, &primitive->fault);
    arena_free(&memory);

    if (primitive->fault.status == QL_ERROR_ARGUMENT)
        primitive->fault.status = QL_ERROR_FORMAT; // The arguments came from the file.
    return built;
}

static void pass(cache_stream *stream, void *subject)
{
    gltf_primitive *primitive = subject;
    cache_pass(stream, &primitive->vertex_alpha, sizeof primitive->vertex_alpha);
    mesh_pass(stream, &primitive->mesh);
}

static void discard(void *subject)
{
    mesh_free(&((gltf_primitive *)subject)->mesh);
}

import_item gltf_primitive_item(gltf_primitive *primitive)
{
    static const import_recipe recipe = {identify, build, pass, discard};
    return (import_item){&recipe, primitive, mesh_cost_us(primitive->triangle_count), primitive->mask != NULL};
}
