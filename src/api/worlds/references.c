// The types of fields that hold the ids of other entries. A null is the zero id.
#include "api/worlds/section.h"

static bool read_named(record_reader *reader, const field *row, const world_section *section, json_t *value,
                       uint64_t *id)
{
    if (!json_is_string(value))
        return json_is_null(value) || reader_expected(reader, row, value);
    *id = loader_named((world_loader *)reader, section, json_string_value(value));
    return *id != 0;
}

static bool read_in_place(record_reader *reader, const world_section *section, json_t *value, uint64_t *id)
{
    *id = json_is_null(value) ? 0 : loader_read_entry((world_loader *)reader, section, value, NULL);
    return reader->error.status == QL_OK;
}

static void write_named(record_writer *writer, const world_section *section, const void *member)
{
    world_saver *saver = (world_saver *)writer;
    uint32_t index = section_index_of(section, saver->world, *(const uint64_t *)member);
    if (index == NO_INDEX)
        write_raw(writer, "null");
    else
        write_text(writer, saver_name(saver, section, index));
}

static bool read_object(record_reader *reader, const field *row, json_t *value, void *member)
{
    return read_named(reader, row, &objects_section, value, member);
}

static void write_object(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_named(writer, &objects_section, member);
}

const field_type object_field = {sizeof(ql_object), "{'title': 'a name from objects', 'type': 'string'}", read_object,
                                 .write = write_object};

bool saver_check_parent(world_saver *saver, ql_object parent)
{
    bool is_lost = ql_object_exists(saver->world, parent) &&
                   section_index_of(&objects_section, saver->world, parent.id) == NO_INDEX;
    if (is_lost)
        saver_omit(saver, "its parent is land or water");
    return !is_lost;
}

static bool read_model(record_reader *reader, const field *row, json_t *value, void *member)
{
    const char *text = json_string_value(value);
    bool is_path =
        text && !loader_has_name((world_loader *)reader, &models_section, text) &&
        (path_has_ending(text, ".glb") || path_has_ending(text, ".gltf") || path_has_ending(text, ".qlpack"));
    return is_path || json_is_object(value) ? read_in_place(reader, &models_section, value, member)
                                            : read_named(reader, row, &models_section, value, member);
}

static void write_model(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_named(writer, &models_section, member);
}

const field_type model_field = {sizeof(ql_model),
                                "{'title': 'a name from models, a path, or {model}', '$ref': '#/$defs/model'}",
                                read_model, .write = write_model};

static bool read_material(record_reader *reader, const field *row, json_t *value, void *member)
{
    return json_is_object(value) ? read_in_place(reader, &materials_section, value, member)
                                 : read_named(reader, row, &materials_section, value, member);
}

static void write_material(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_named(writer, &materials_section, member);
}

const field_type material_field = {
    sizeof(ql_material),
    "{'title': 'a name from materials, or {material}', 'anyOf': [{'type': 'string'}, {'$ref': '#/$defs/material'}]}",
    read_material, .write = write_material};
