// JSON Schemas from tables of fields.
#pragma once

#include "records/fields.h"

// The caller owns the result. The forms that it refers to are added to `definitions`, by name.
json_t *field_schema(const field *row, json_t *definitions);

// Adds a form's fields to the properties of another's definition.
void schema_add_fields(json_t *definition, const record_form *form, json_t *definitions);

// What it takes, in words.
void field_title(const field *row, char *text, size_t size);

// Parses JSON that has single quotes in place of double ones.
json_t *schema_parse(const char *text);
