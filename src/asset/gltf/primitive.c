// Checks a mesh's primitives, and works out what to build for each.
#include "asset/gltf/primitive.h"

#include "asset/gltf/draco.h"
#include "asset/gltf/strokes.h"

#include <stdio.h>

enum {
    // The most memory that building takes.
    BYTES_PER_VERTEX = 192,
    BYTES_PER_TRIANGLE = 128,
    BYTES_PER_VARIANT = 12,
    MOST_TRIANGLES = 1 << 28,
};

static const gltf_accessor *find_uvs(gltf_reader *reader, const json_t *attributes, const gltf_accessor *positions,
                                     uint32_t file_set)
{
    if (file_set == GLTF_NONE)
        return NULL;

    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", file_set);
    if (gltf_has(attributes, name))
        return gltf_find_attribute(reader, AT(attributes, name), positions, 2, 2);

    const gltf_accessor *first = gltf_find_attribute(reader, AT(attributes, "TEXCOORD_0"), positions, 2, 2);
    gltf_warn(reader, AT(attributes, name), "is missing, though the material needs it%s",
              first ? "; TEXCOORD_0 stands in" : "");
    return first;
}

// Adds what a material needs to what the others of the same primitive do.
static void find_streams_for(gltf_reader *reader, const json_t *attributes, uint32_t material,
                             gltf_primitive *primitive)
{
    const gltf_accessor **streams = primitive->streams;
    const gltf_accessor *positions = streams[STREAM_POSITIONS];
    const gltf_material *state = gltf_use_material(reader, material);
    for (int set = 0; set < 2; set++)
        if (!streams[STREAM_UVS_0 + set])
            streams[STREAM_UVS_0 + set] = find_uvs(reader, attributes, positions, state->file_uv_sets[set]);

    reader->material_states[material].is_lit |= primitive->mode >= MODE_TRIANGLES || streams[STREAM_NORMALS];
    if (primitive->tangent_uv_set == NO_TANGENTS)
        primitive->tangent_uv_set = material_tangent_set(&reader->model->materials[material]);
    if (primitive->tangent_uv_set != NO_TANGENTS && streams[STREAM_NORMALS])
        streams[STREAM_TANGENTS] = gltf_find_attribute(reader, AT(attributes, "TANGENT"), positions, 4, 4);
}

// Colours that are whole numbers must be normalised, and some exporters do not say that they are.
static const gltf_accessor *find_colors(gltf_reader *reader, const json_t *attributes, const gltf_accessor *positions)
{
    const gltf_accessor *colors = gltf_find_attribute(reader, AT(attributes, "COLOR_0"), positions, 3, 4);
    if (colors && (colors->component == COMPONENT_UINT8 || colors->component == COMPONENT_UINT16))
        reader->accessor_forms[colors - reader->accessor_forms].normalized = true;
    return colors;
}

static void find_streams(gltf_reader *reader, const json_t *attributes, uint32_t material, gltf_primitive *primitive)
{
    const gltf_accessor **streams = primitive->streams;
    const gltf_material *state = gltf_use_material(reader, material);
    primitive->mask = primitive->material->alpha_cutoff > 0 ? state->color_image : NULL;
    primitive->tangent_uv_set = NO_TANGENTS;
    streams[STREAM_NORMALS] = gltf_find_attribute(reader, AT(attributes, "NORMAL"), streams[STREAM_POSITIONS], 3, 3);
    streams[STREAM_COLORS] = find_colors(reader, attributes, streams[STREAM_POSITIONS]);
    find_streams_for(reader, attributes, material, primitive);
}

// A bake may lay a still mesh's lightmap out by a second set that no material uses.
static void find_lightmap_uvs(gltf_reader *reader, const json_t *attributes, gltf_primitive *primitive)
{
    const gltf_accessor **streams = primitive->streams;
    if (!streams[STREAM_UVS_1] && primitive->mode >= MODE_TRIANGLES && !gltf_has(attributes, "JOINTS_0"))
        streams[STREAM_UVS_1] =
            gltf_find_attribute(reader, AT(attributes, "TEXCOORD_1"), streams[STREAM_POSITIONS], 2, 2);
}

// KHR_materials_variants. Returns model_part.variants.
static uint32_t read_variants(gltf_reader *reader, gltf_primitive *primitive, uint32_t default_material)
{
    const json_t *extension = gltf_extension(reader, primitive->object, "KHR_materials_variants");
    gltf_list mappings = gltf_read_list(reader, extension, "mappings");
    index_list *all = &reader->variant_materials;
    uint32_t first = all->count;
    if (mappings.count == 0 ||
        !gltf_spend(reader, AT(extension, NULL), BYTES_PER_VARIANT * (uint64_t)reader->variants.count))
        return 0;
    if (!ARRAY_RESERVE(*all, (size_t)first + reader->variants.count))
        return gltf_fail_memory(reader);

    while (all->count < first + reader->variants.count)
        all->items[all->count++] = default_material;
    for (uint32_t i = 0; i < mappings.count; i++) {
        const json_t *mapping = gltf_item(&mappings, i);
        const json_t *variants = gltf_array(reader, mapping, "variants");
        uint32_t material = gltf_required_index(reader, mapping, "material", &reader->materials);
        for (size_t j = 0; material != GLTF_NONE && j < json_array_size(variants); j++) {
            uint32_t variant = gltf_index_at(reader, variants, j, &reader->variants);
            if (variant != GLTF_NONE)
                all->items[first + variant] = material;
        }
        if (gltf_ok(reader) && json_array_size(variants) > 0)
            find_streams_for(reader, gltf_object(reader, primitive->object, "attributes"), material, primitive);
    }
    return first + 1;
}

const gltf_accessor *gltf_counted_stream(const gltf_primitive *primitive)
{
    return primitive->streams[primitive->streams[STREAM_INDICES] ? STREAM_INDICES : STREAM_POSITIONS];
}

static uint32_t count_triangles(gltf_reader *reader, const gltf_primitive *primitive)
{
    const gltf_accessor *counted = gltf_counted_stream(primitive);
    gltf_place place = {counted->object, primitive->draco ? NULL : "count"};
    if (primitive->mode == MODE_TRIANGLES && counted->count % 3 != 0)
        gltf_warn(reader, place, "is %u, which is not a multiple of 3; the rest is left out", counted->count);

    uint64_t count = primitive->mode == MODE_TRIANGLES ? counted->count / 3 : MAX(counted->count, 2) - 2;
    if (primitive->mode < MODE_TRIANGLES)
        count =
            (uint64_t)stroke_count(primitive->mode, counted->count) * stroke_shape_of(primitive->mode).triangle_count;
    if (count > MOST_TRIANGLES)
        gltf_fail(reader, QL_ERROR_LIMIT, place, "gives %llu triangles, and the limit is %d", (unsigned long long)count,
                  MOST_TRIANGLES);
    return (uint32_t)count;
}

// False if it is left out, or is wrong.
static bool read_primitive(gltf_reader *reader, gltf_primitive *primitive, uint32_t material)
{
    const json_t *object = primitive->object;
    uint32_t mode = gltf_whole(reader, object, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN)
        return GLTF_MALFORMED(reader, AT(object, "mode"), "is %u, and must be from 0 to 6", mode);

    gltf_require(reader, object, "attributes");
    const json_t *attributes = gltf_object(reader, object, "attributes");
    const gltf_accessor *positions = gltf_find_accessor(reader, AT(attributes, "POSITION"), 3, 3);
    if (!positions) {
        gltf_warn(reader, AT(object, NULL), "has no positions, and is left out");
        return false;
    }

    gltf_find_bindings(reader, object, positions, &primitive->bindings);
    primitive->mode = mode;
    primitive->streams[STREAM_POSITIONS] = positions;
    if (!gltf_open_draco(reader, primitive))
        primitive->streams[STREAM_INDICES] = gltf_find_index_accessor(reader, AT(object, "indices"));
    find_streams(reader, attributes, material, primitive);
    primitive->triangle_count = count_triangles(reader, primitive);
    return gltf_ok(reader);
}

// Returns its place among the reader's primitives, which an equal one may already have.
static uint32_t add_primitive(gltf_reader *reader, const gltf_primitive *primitive)
{
    char key[12 * (STREAM_COUNT + 6)];
    int length = snprintf(key, sizeof key, "%llx %u %u %d %td",
                          (unsigned long long)(gltf_bindings_key(&primitive->bindings) ^ gltf_draco_key(primitive)),
                          primitive->mode, primitive->tangent_uv_set, primitive->material->double_sided,
                          primitive->mask ? primitive->material - reader->model->materials : -1);
    for (int i = 0; i < (primitive->draco ? STREAM_INDICES : STREAM_COUNT); i++)
        length += snprintf(key + length, sizeof key - (size_t)length, " %td",
                           primitive->streams[i] ? primitive->streams[i] - reader->accessor_forms : -1);

    uint32_t index = gltf_map_find(reader->primitive_from_key, key);
    if (index != GLTF_NONE)
        return index;

    uint64_t triangles = primitive->triangle_count;
    uint64_t vertices = MIN(primitive->streams[STREAM_POSITIONS]->count, 3 * triangles);
    if (primitive->mode < MODE_TRIANGLES)
        vertices = triangles;
    gltf_spend(reader, AT(gltf_counted_stream(primitive)->object, "count"),
               sizeof *primitive +
                   vertices * (BYTES_PER_VERTEX +
                               2 * sizeof(uint32_t) *
                                   binding_words(primitive->bindings.set_count, primitive->bindings.target_count)) +
                   triangles * BYTES_PER_TRIANGLE);

    index = reader->primitives.count;
    gltf_primitive *kept = GLTF_SCRATCH(reader, gltf_primitive, 1);
    if (kept && ARRAY_PUSH(reader->primitives, kept)) {
        *kept = *primitive;
        gltf_bind_draco(reader, kept);
    } else {
        gltf_fail_memory(reader);
    }
    gltf_map_add(reader, &reader->primitive_from_key, key, index);
    return index;
}

const gltf_mesh *gltf_use_mesh(gltf_reader *reader, uint32_t index)
{
    gltf_mesh *mesh = &reader->mesh_states[index];
    if (mesh->pieces)
        return mesh;

    const json_t *object = gltf_item(&reader->meshes, index);
    gltf_require(reader, object, "primitives");
    gltf_list primitives = gltf_read_list(reader, object, "primitives");
    mesh->pieces = GLTF_SCRATCH(reader, gltf_piece, primitives.count);
    for (uint32_t i = 0; mesh->pieces && i < primitives.count && gltf_ok(reader); i++) {
        gltf_primitive primitive = {.object = gltf_item(&primitives, i)};
        uint32_t material = gltf_index(reader, primitive.object, "material", &reader->materials);
        material = MIN(material, reader->materials.count);
        primitive.material = &reader->model->materials[material];
        if (!read_primitive(reader, &primitive, material) || primitive.triangle_count == 0)
            continue;

        uint32_t variants = read_variants(reader, &primitive, material);
        find_lightmap_uvs(reader, gltf_object(reader, primitive.object, "attributes"), &primitive);
        mesh->pieces[mesh->piece_count++] = (gltf_piece){add_primitive(reader, &primitive), material, variants};
    }
    return mesh;
}

void gltf_report_primitives(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->primitives.count; i++) {
        const gltf_primitive *primitive = reader->primitives.items[i];
        if (primitive->fault.status != QL_OK)
            gltf_fail(reader, primitive->fault.status, AT(primitive->object, NULL), "%s", primitive->fault.message);
    }
}
