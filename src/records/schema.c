#include "records/schema.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

enum {
    PIECE_BYTES = 512
};

json_t *schema_parse(const char *text)
{
    char quoted[PIECE_BYTES];
    snprintf(quoted, sizeof quoted, "%s", text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json_loads(quoted, 0, NULL);
}

static void print_range(const field *row, char *text, size_t size)
{
    if (row->highest == FLT_MAX)
        snprintf(text, size, row->lowest == FLT_MIN ? ", above 0" : ", from %.9g", row->lowest);
    else if (field_has_range(row))
        snprintf(text, size, row->lowest == FLT_MIN ? ", above %.0f and up to %.9g" : ", from %.9g to %.9g",
                 row->lowest, row->highest);
}

void field_title(const field *row, char *text, size_t size)
{
    char rest[PIECE_BYTES / 2] = "";
    if (row->choices) {
        snprintf(text, size, "one of %s", row->choices);
    } else if (row->form) {
        snprintf(text, size, "{%s}%s%s", row->form->name, row->form->shorthand ? ", or only its " : "",
                 row->form->shorthand ? row->form->shorthand : "");
    } else if (row->item) {
        field_title(row->item, rest, sizeof rest);
        snprintf(text, size, row->type == &array_field ? "a list, each %s; at most %zu" : "a list, each %s", rest,
                 row->size / row->item->size);
    } else {
        json_t *schema = schema_parse(row->type->schema);
        print_range(row, rest, sizeof rest);
        snprintf(text, size, "%s%s", schema ? json_string_value(json_object_get(schema, "title")) : "another value",
                 rest);
        json_decref(schema);
    }
}

static json_t *number_json(double number)
{
    return number == (double)(json_int_t)number ? json_integer((json_int_t)number) : json_real(number);
}

static void add_range(json_t *schema, const field *row)
{
    if (!field_has_range(row))
        return;

    bool is_open = row->lowest == FLT_MIN;
    json_object_set_new(schema, is_open ? "exclusiveMinimum" : "minimum", number_json(is_open ? 0 : row->lowest));
    if (row->highest != FLT_MAX)
        json_object_set_new(schema, "maximum", number_json(row->highest));
    if (json_object_get(schema, "items"))
        add_range(json_object_get(schema, "items"), row);
}

void schema_add_fields(json_t *definition, const record_form *form, json_t *definitions)
{
    for (const field *row = form->fields; row < form->fields + form->field_count; row++) {
        json_object_set_new(json_object_get(definition, "properties"), row->key, field_schema(row, definitions));
        if (row->is_required && !json_object_get(definition, "required"))
            json_object_set_new(definition, "required", json_array());
        if (row->is_required)
            json_array_append_new(json_object_get(definition, "required"), json_string(row->key));
    }
}

static void define(const record_form *form, json_t *definitions)
{
    if (json_object_get(definitions, form->name))
        return;

    json_t *type = form->shorthand ? json_pack("[ss]", "object", "string") : json_string("object");
    json_object_set_new(definitions, form->name,
                        json_pack("{ss so sb s{}}", "description", form->help, "type", type, "additionalProperties",
                                  false, "properties"));
    schema_add_fields(json_object_get(definitions, form->name), form, definitions);
}

static json_t *choices_schema(const char *choices)
{
    json_t *list = json_array();
    for (size_t length; *choices; choices += length + (choices[length] == '|')) {
        length = strcspn(choices, "|");
        json_array_append_new(list, json_stringn(choices, length));
    }
    return json_pack("{so}", "enum", list);
}

json_t *field_schema(const field *row, json_t *definitions)
{
    assert(row->type->size == 0 || row->type->size == row->size);
    assert(!row->form || row->form->size == row->size);

    json_t *schema = row->choices ? choices_schema(row->choices) : schema_parse(row->type->schema);
    char title[PIECE_BYTES];
    field_title(row, title, sizeof title);
    json_object_set_new(schema, "title", json_string(title));
    if (row->help && row->help[0])
        json_object_set_new(schema, "description", json_string(row->help));
    if (row->fallback > 0)
        json_object_set_new(schema, "default", number_json(row->fallback));
    add_range(schema, row);

    if (row->form || row->type->form)
        define(row->form ? row->form : row->type->form, definitions);
    if (row->form)
        json_object_set_new(schema, "$ref", json_sprintf("#/$defs/%s", row->form->name));
    if (row->item)
        json_object_set_new(schema, "items", field_schema(row->item, definitions));
    if (row->item && row->type == &array_field)
        json_object_set_new(schema, "maxItems", json_integer((json_int_t)(row->size / row->item->size)));
    return schema;
}
