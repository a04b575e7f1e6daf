// A world file's textures, which stand where they are used.
#include "api/worlds/section.h"

typedef struct texture_entry {
    const char *path;
    ql_texture_desc desc;
} texture_entry;

#define FIELDS_OF texture_entry
static const field texture_fields[] = {
    FIELD_PATH("file", path, "A PNG, JPEG, WebP or KTX2 file.", REQUIRED),
    FIELD_AS("kind", desc.kind, "Default: what its use calls for.", .choices = "color|cutout|normal|data|blended"),
    FIELD_AS("clamp", desc.clamp, "It does not repeat."),
    FIELD_AS("nearest", desc.nearest, "It is not smoothed when magnified."),
    FIELD_AS("exact", desc.exact, "It is never block-compressed."),
};
static const record_form texture_form = RECORD_FORM("texture", "A picture.", texture_fields, .shorthand = "file");

static pool *textures_of(ql_world *world)
{
    return &world->renderer->assets.textures;
}

// The key is this load's alone, so that a reload reads the picture again.
static uint64_t create_texture(world_loader *loader, const void *entry, ql_error *error)
{
    const texture_entry *texture = entry;
    const ql_texture_desc *desc = &texture->desc;
    char identity[PATH_BYTES + 64];
    snprintf(identity, sizeof identity, "%s|%d%d%d%d %p", texture->path, desc->kind, desc->clamp, desc->nearest,
             desc->exact, (void *)loader->file);
    uint64_t key = name_key(identity);
    uint64_t id = loader_find_shared(loader, &textures_section, key);
    return loader_share(loader, key, id ? id : ql_texture_load(loader->renderer, texture->path, desc, error).id);
}

static void destroy_texture(ql_world *world, uint64_t id)
{
    ql_texture_destroy(world->renderer, (ql_texture){id});
}

const world_section textures_section = {"textures",
                                        "",
                                        &texture_form,
                                        .is_asset = true,
                                        .items = textures_of,
                                        .create = create_texture,
                                        .destroy = destroy_texture};

// A colour texture's mips depend on what its alpha is for, which the keys beside it say.
static ql_texture_kind usual_kind(const record_reader *reader, const field *row)
{
    const json_t *material = reader->record;
    if (row->kind != QL_TEXTURE_CUTOUT)
        return row->kind;
    if (json_is_true(json_object_get(material, "blended")))
        return QL_TEXTURE_BLENDED;
    return json_number_value(json_object_get(material, "alpha_cutoff")) > 0 ? QL_TEXTURE_CUTOUT : QL_TEXTURE_COLOR;
}

static bool read_texture(record_reader *reader, const field *row, json_t *value, void *member)
{
    texture_entry entry = {.desc.kind = usual_kind(reader, row)};
    if (json_is_null(value))
        return true;
    if (read_record(reader, &texture_form, NULL, value, &entry))
        ((ql_texture *)member)->id = loader_make((world_loader *)reader, &textures_section, &entry, &(entry_label){0});
    return reader->error.status == QL_OK;
}

static void write_texture(record_writer *writer, const field *row, const void *member)
{
    world_saver *saver = (world_saver *)writer;
    uint32_t index = pool_find(textures_of(saver->world), ((const ql_texture *)member)->id);
    const texture_origin *origin =
        index == NO_INDEX ? NULL : ((const library_texture *)pool_at(textures_of(saver->world), index))->origin;
    if (!origin) {
        if (index != NO_INDEX)
            saver_omit(saver, "its %s is not from ql_texture_load, or has been changed",
                       row->key ? row->key : "texture");
        write_raw(writer, "null");
        return;
    }

    // The kind of a base colour depends on other keys, so it is written unless it is plain.
    texture_entry usual = {.desc.kind = row->kind == QL_TEXTURE_CUTOUT ? QL_TEXTURE_COLOR : row->kind};
    const ql_texture_desc *desc = &origin->desc;
    record_form form = texture_form;
    form.defaults = &usual;
    if (desc->kind == usual.desc.kind && !desc->clamp && !desc->nearest && !desc->exact)
        write_path(writer, origin->path);
    else
        write_record(writer, &form, &(texture_entry){origin->path, *desc});
}

const field_type texture_field = {sizeof(ql_texture), "{'title': 'a path or {texture}', '$ref': '#/$defs/texture'}",
                                  read_texture, write_texture, .form = &texture_form};
