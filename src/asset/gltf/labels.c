// Names and extras.
#include "asset/gltf/labels.h"

#include "asset/json_text.h"

const char *gltf_keep_name(gltf_reader *reader, const json_t *object)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? gltf_keep_text(reader, name) : "";
}

// The reader takes every number as a real, which would be written with a point. Returns a new reference, or NULL.
static json_t *with_whole_numbers(json_t *value)
{
    const double exact_below = 0x1p53;
    double number = json_real_value(value);
    if (json_is_real(value) && number == floor(number) && fabs(number) < exact_below)
        return json_integer((json_int_t)number);

    json_t *copy = json_copy(value);
    bool has_failed = false;
    for (size_t i = 0; copy && i < json_array_size(value); i++)
        has_failed |= json_array_set_new(copy, i, with_whole_numbers(json_array_get(value, i))) != 0;
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        has_failed |= json_object_iter_set_new(copy, at, with_whole_numbers(json_object_iter_value(at))) != 0;
    if (has_failed)
        json_decref(copy);
    return has_failed ? NULL : copy;
}

// 0.1 stays 0.1, unless some number needs all 17 digits. The caller frees it.
static char *write_json(const json_t *value)
{
    const size_t style = JSON_COMPACT | JSON_ENCODE_ANY;
    char *text = json_text(value, style | JSON_REAL_PRECISION(15U));
    json_t *read_back = text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    bool is_exact = json_equal(value, read_back);
    json_decref(read_back);
    if (is_exact)
        return text;

    memory_free(text);
    return json_text(value, style);
}

const char *gltf_keep_extras(gltf_reader *reader, const json_t *object)
{
    if (!gltf_has(object, "extras"))
        return "";

    json_t *extras = with_whole_numbers(json_object_get(object, "extras"));
    char *text = extras ? write_json(extras) : NULL;
    const char *kept = text ? arena_copy_text(&reader->model->memory, text) : NULL;
    json_decref(extras);
    memory_free(text);
    if (!kept)
        gltf_fail_memory(reader);
    return kept ? kept : "";
}

void gltf_describe_materials(gltf_reader *reader)
{
    asset_model *model = reader->model;
    ql_model_material_info *materials =
        gltf_allocate(reader, &model->memory, model->info.material_count, sizeof *materials);
    for (uint32_t i = 0; materials && i < model->info.material_count; i++) {
        const json_t *object = gltf_item(&reader->materials, i);
        materials[i] = (ql_model_material_info){gltf_keep_name(reader, object), gltf_keep_extras(reader, object)};
    }

    const char **variants = gltf_allocate(reader, &model->memory, reader->variants.count, sizeof *variants);
    for (uint32_t i = 0; variants && i < reader->variants.count; i++)
        variants[model->info.variant_count++] = gltf_keep_name(reader, gltf_item(&reader->variants, i));
    model->info.materials = materials;
    model->info.variants = variants;
}
