// Reads one checked primitive's accessors, and builds its mesh.
#include "asset/gltf/primitive.h"

#include "asset/gltf/draco.h"
#include "asset/gltf/strokes.h"
#include "asset/mesh_import.h"

// Which of the primitive's listed vertices a triangle's corner is, or a vertex of a point's or a line's shape.
static uint32_t listed_vertex(const gltf_primitive *primitive, uint32_t place)
{
    uint32_t triangle = place / 3;
    uint32_t corner = place % 3;
    if (primitive->mode < MODE_TRIANGLES)
        return stroke_listed_vertex(primitive->mode, gltf_counted_stream(primitive)->count, place);
    if (primitive->mode == MODE_TRIANGLES)
        return place;
    if (primitive->mode == MODE_FAN)
        return corner == 0 ? 0 : triangle + corner;
    return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner); // Every other one is turned over.
}

// The vertex at each of `count` places. NULL after a fault.
static uint32_t *read_places(gltf_primitive *primitive, uint32_t count, arena *memory)
{
    const gltf_accessor *indices = primitive->streams[STREAM_INDICES];
    uint32_t *places = ARENA_NEW(memory, uint32_t, count);
    if (!places) {
        fail_memory(&primitive->fault);
        return NULL;
    }

    if (indices && primitive->mode == MODE_TRIANGLES)
        gltf_read_indices(indices, count, places);
    else
        for (uint32_t i = 0; i < count; i++)
            places[i] = indices ? gltf_read_index(indices, listed_vertex(primitive, i)) : listed_vertex(primitive, i);

    uint32_t vertex_count = primitive->streams[STREAM_POSITIONS]->count;
    for (uint32_t i = 0; i < count; i++) {
        if (places[i] >= vertex_count) {
            fail(&primitive->fault, QL_ERROR_FORMAT, "index %u is %u, but there are only %u vertices",
                 listed_vertex(primitive, i), places[i], vertex_count);
            return NULL;
        }
    }
    return places;
}

// These two give the source its indices and counts, and list the file's vertices that it has, unless it has them all.
// Many small primitives may share one great vertex array, so a small one reads only its own corners.
static bool pick_for_triangles(gltf_primitive *primitive, arena *memory, mesh_source *source, const uint32_t **picked)
{
    uint32_t *corners = read_places(primitive, source->index_count, memory);
    source->vertex_count = MIN(primitive->streams[STREAM_POSITIONS]->count, source->index_count);
    *picked = source->vertex_count < primitive->streams[STREAM_POSITIONS]->count ? corners : NULL;
    source->indices = *picked ? NULL : corners;
    return corners != NULL;
}

static bool pick_for_strokes(gltf_primitive *primitive, arena *memory, mesh_source *source, const uint32_t **picked)
{
    stroke_shape shape = stroke_shape_of(primitive->mode);
    uint32_t corner_count = 3 * shape.triangle_count;
    uint32_t *corners = ARENA_NEW(memory, uint32_t, source->index_count);
    if (!corners)
        return fail_memory(&primitive->fault);

    for (uint32_t i = 0; i < source->index_count; i++)
        corners[i] = i / corner_count * shape.vertex_count + shape.corners[i % corner_count];
    source->indices = corners;
    source->vertex_count = source->index_count / corner_count * shape.vertex_count;
    *picked = read_places(primitive, source->vertex_count, memory);
    return *picked != NULL;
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

// A point or a line has no sides, and so is lit alike from all of them. NULL when memory runs out.
static const float3 *upward_normals(uint32_t count, arena *memory)
{
    float3 *normals = ARENA_NEW(memory, float3, count);
    for (uint32_t i = 0; normals && i < count; i++)
        normals[i].y = 1;
    return normals;
}

// All but its arrays.
static mesh_source describe_source(const gltf_primitive *primitive)
{
    bool needs_tangents = primitive->tangent_uv_set != NO_TANGENTS;
    return (mesh_source){.index_count = 3 * primitive->triangle_count,
                         .needs_tangents = needs_tangents,
                         .tangent_uv_set = needs_tangents ? primitive->tangent_uv_set : 0,
                         .material =
                             mesh_material_from(primitive->material, primitive->mask ? primitive->mask->swatch : NULL)};
}

static bool read_source(gltf_primitive *primitive, arena *memory, mesh_source *source)
{
    bool has_strokes = primitive->mode < MODE_TRIANGLES;
    const uint32_t *picked;
    *source = describe_source(primitive);
    if (!gltf_decode_draco(primitive) ||
        !(has_strokes ? pick_for_strokes : pick_for_triangles)(primitive, memory, source, &picked))
        return false;

    static const size_t widths[STREAM_INDICES] = {3, 3, 4, 2, 2, 4};
    const void *arrays[STREAM_INDICES] = {0};
    for (int i = 0; i < STREAM_INDICES; i++) {
        if (!primitive->streams[i])
            continue;
        arrays[i] = read_stream(primitive->streams[i], widths[i], picked, source->vertex_count, memory);
        if (!arrays[i])
            return fail_memory(&primitive->fault);
    }
    if (has_strokes) { // Picked vertices are a copy.
        strokes_widen(primitive->mode, (float3 *)arrays[STREAM_POSITIONS], source->vertex_count);
        if (!arrays[STREAM_NORMALS])
            arrays[STREAM_NORMALS] = upward_normals(source->vertex_count, memory);
        if (!arrays[STREAM_NORMALS])
            return fail_memory(&primitive->fault);
    }

    source->positions = arrays[STREAM_POSITIONS];
    source->normals = arrays[STREAM_NORMALS];
    source->tangents = arrays[STREAM_TANGENTS];
    source->uvs[0] = arrays[STREAM_UVS_0];
    source->uvs[1] = arrays[STREAM_UVS_1];
    source->colors = arrays[STREAM_COLORS];
    primitive->vertex_alpha = measure_alpha(source->colors, source->vertex_count);
    return gltf_read_bindings(&primitive->bindings, picked, source->vertex_count, memory, &source->bindings) ||
           fail_memory(&primitive->fault);
}

// The key is of the decoded arrays, so the same mesh in another file or layout is found too. They are read again if it
// must be built, which costs little beside that, and keeps only those in hand in memory. Draco is too slow for that.
static bool identify(void *subject, cache_key *key)
{
    arena memory = {0};
    mesh_source source = describe_source(subject);
    bool has_key =
        (gltf_identify_draco(subject, key) || read_source(subject, &memory, &source)) && mesh_identify(&source, key);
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
    gltf_free_draco(primitive);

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
