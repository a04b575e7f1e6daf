// A JSON file as people type it: with comments, trailing commas, a byte-order mark, or paths from Windows.
#pragma once

#include "base/array.h"
#include "base/system.h"

#include <jansson.h>

// A step on the way from the root to a value.
typedef struct json_step {
    const struct json_step *above; // NULL for a member of the root.
    const char *key;               // NULL in a list.
    size_t index;
} json_step;

// Lists of places are too long to be made JSON values. Each stays in `text`, and its value is its number in `tables`.
typedef struct json_source {
    json_t *root;
    char *text; // With spaces in place of the comments and the trailing commas.
    ARRAY(size_t) tables;
} json_source;

// Takes the file over. Errors begin with the line. The caller frees the source, also after a failure.
bool source_parse(json_source *source, byte_buffer file, ql_error *error);
void source_free(json_source *source);

// Both count from 1. The second goes as far along the way as it can.
size_t source_line_at(const json_source *source, const char *place);
size_t source_line_of(const json_source *source, const json_step *step);

static inline const char *skip_space(const char *text)
{
    while (*text == ' ' || *text == '\n' || *text == '\r' || *text == '\t')
        text++;
    return text;
}
