// A world file's shapes, which stand where they are used.
#include "api/worlds/section.h"

#define FIELDS_OF ql_shape_desc
static const field shape_fields[] = {
    FIELD(kind, "Each is centred on its origin, with its axis along Y.", REQUIRED,
          .choices = "box|sphere|plane|cylinder|capsule|cone|torus"),
    FIELD(size, "Of a box, or of a plane in x and z. A zero is 1.", FROM_ZERO),
    FIELD(radius, "Default 0.5.", ABOVE_ZERO),
    FIELD(height, "Default 1, or four radii for a capsule.", ABOVE_ZERO),
    FIELD(tube_radius, "Of a torus. Default: a third of its radius.", ABOVE_ZERO),
    FIELD(segments, "Round the axis, default 64; or along a flat side, default 1.", RANGE(1, 1024)),
};
static const record_form shape_form = RECORD_FORM("shape", "A simple mesh.", shape_fields, .shorthand = "kind");

static pool *meshes_of(ql_world *world)
{
    return &world->renderer->assets.meshes;
}

static uint64_t create_shape(world_loader *loader, const void *entry, ql_error *error)
{
    uint64_t key = XXH3_64bits(entry, sizeof(ql_shape_desc));
    uint64_t id = loader_find_shared(loader, &shapes_section, key);
    return loader_share(loader, key, id ? id : ql_mesh_create_shape(loader->renderer, entry, error).id);
}

static void destroy_shape(ql_world *world, uint64_t id)
{
    ql_mesh_destroy(world->renderer, (ql_mesh){id});
}

const world_section shapes_section = {
    "shapes", "", &shape_form, .is_asset = true, .items = meshes_of, .create = create_shape, .destroy = destroy_shape};

static bool read_shape(record_reader *reader, const field *row, json_t *value, void *member)
{
    (void)row;
    ql_shape_desc desc = {0};
    if (!json_is_null(value) && read_record(reader, &shape_form, NULL, value, &desc))
        ((ql_mesh *)member)->id = loader_make((world_loader *)reader, &shapes_section, &desc, &(entry_label){0});
    return reader->error.status == QL_OK;
}

static void write_shape(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    world_saver *saver = (world_saver *)writer;
    uint32_t index = pool_find(meshes_of(saver->world), ((const ql_mesh *)member)->id);
    const library_mesh *mesh = index == NO_INDEX ? NULL : pool_at(meshes_of(saver->world), index);
    if (mesh && !mesh->is_shape)
        saver_omit(saver, "its mesh was made from memory");
    if (mesh && mesh->is_shape)
        write_record(writer, &shape_form, &mesh->shape);
    else
        write_raw(writer, "null");
}

const field_type shape_field = {sizeof(ql_mesh), "{'title': '{shape}, or only its kind', '$ref': '#/$defs/shape'}",
                                read_shape, write_shape, .form = &shape_form};
