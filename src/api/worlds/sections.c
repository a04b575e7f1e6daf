// The list of a world file's sections, what they all share, and the schema that follows from them.
#include "api/worlds/catalog.h"
#include "base/spelling.h"
#include "records/schema.h"

extern const world_section lights_section, cameras_section, cells_section, portals_section, probes_section,
    terrain_section, scatter_section, grass_section, water_section, trails_section, fog_section, sky_layers_section,
    decals_section, emitters_section;

// clang-format off
const world_section *const world_sections[] = {
    &models_section,
    &materials_section,
    &objects_section,
    &terrain_section,
    &scatter_section,
    &grass_section,
    &water_section,
    &trails_section,
    &decals_section,
    &emitters_section,
    &lights_section,
    &cameras_section,
    &cells_section,
    &portals_section,
    &probes_section,
    &fog_section,
    &sky_layers_section,
};
// clang-format on
const uint32_t world_section_count = COUNT_OF(world_sections);

#define FIELDS_OF entry_label
static const field label_fields[] = {
    FIELD(name, "For other entries, and the host, to find it by. No two in a section are the same."),
    FIELD_OF_TYPE("extras", extras, &extras_field, "The host's own data."),
};
const record_form label_form = RECORD_FORM("label", "", label_fields);
const record_form asset_label_form = {"label", "", label_fields + 1, 1, .size = sizeof(entry_label)};
#undef FIELDS_OF

#define FIELDS_OF world_header
static const field header_fields[] = {
    FIELD_AS("$schema", schema, "Where an editor finds this schema."),
    FIELD(version, "Of the format.", REQUIRED, RANGE(1, WORLD_VERSION)),
    FIELD_OF_TYPE("extras", extras, &extras_field, "The host's own data."),
};
const record_form header_form = RECORD_FORM("world", "A world of the Qianli renderer.", header_fields);
#undef FIELDS_OF

const world_section *section_find(const char *key, ql_error *error)
{
    for (uint32_t i = 0; i < world_section_count; i++)
        if (strcmp(world_sections[i]->key, key) == 0)
            return world_sections[i];

    word_search search = {.typed = key};
    for (uint32_t i = 0; i < world_section_count; i++)
        word_try(&search, world_sections[i]->key);
    fail(error, QL_ERROR_ARGUMENT, "there is no section \"%.200s\"; the nearest is \"%s\"", key, search.nearest);
    return NULL;
}

uint32_t section_index_of(const world_section *section, ql_world *world, uint64_t id)
{
    uint32_t index = pool_find(section->items(world), id);
    return index != NO_INDEX && (!section->holds || section->holds(world, index)) ? index : NO_INDEX;
}

static json_t *section_schema(const world_section *section, json_t *definitions)
{
    json_t *entry =
        field_schema(&(field){.size = section->form->size, .type = &record_field, .form = section->form}, definitions);
    schema_add_fields(json_object_get(definitions, section->form->name),
                      section->is_asset ? &asset_label_form : &label_form, definitions);

    const char *each = json_string_value(json_object_get(entry, "title"));
    json_t *title = json_sprintf(section->is_asset      ? "names, each with %s"
                                 : section->may_be_lone ? "%s, or a list of them"
                                                        : "a list, each %s",
                                 each ? each : "");
    json_t *schema = section->is_asset ? json_pack("{ss so}", "type", "object", "additionalProperties", entry)
                                       : json_pack("{ss so}", "type", "array", "items", entry);
    if (section->may_be_lone)
        schema = json_pack("{s[oO]}", "anyOf", schema, entry);
    json_object_set_new(schema, "title", title);
    json_object_set_new(schema, "description", json_string(section->help));
    return schema;
}

size_t ql_world_schema(char *text, size_t size)
{
    json_t *definitions = json_object();
    json_t *root =
        json_pack("{ss ss ss sb s{}}", "$schema", "https://json-schema.org/draft/2020-12/schema", "description",
                  header_form.help, "type", "object", "additionalProperties", false, "properties");
    schema_add_fields(root, &header_form, definitions);

    json_t *properties = json_object_get(root, "properties");
    json_object_set_new(properties, "settings", settings_schema());
    for (uint32_t i = 0; i < world_section_count; i++)
        json_object_set_new(properties, world_sections[i]->key, section_schema(world_sections[i], definitions));
    json_object_set_new(root, "$defs", definitions);

    const size_t style = JSON_INDENT(1) | JSON_REAL_PRECISION(6);
    size_t length = json_dumpb(root, NULL, 0, style);
    if (text && length < size)
        text[json_dumpb(root, text, size, style)] = '\0';
    json_decref(root);
    return length + 1;
}
