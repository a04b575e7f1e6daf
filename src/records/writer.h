// Writes the structs that tables of fields describe as JSON, with no more keys or digits than they need.
#pragma once

#include "base/system.h"
#include "records/fields.h"

enum {
    NUMBER_TEXT_BYTES = 32
};

struct record_writer {
    FILE *file;              // NULL for a rehearsal, which visits every value.
    char folder[PATH_BYTES]; // That paths are written from, with a slash at its end.
    const ql_files *files;
    bool has_keys;     // The innermost object has had one.
    const char *fault; // A value could not be written.
};

void write_raw(record_writer *writer, const char *text);
void write_text(record_writer *writer, const char *text);
void write_path(record_writer *writer, const char *path);

// With the comma before it, if it needs one.
void write_key(record_writer *writer, const char *key);

// The fields that differ from their defaults, without braces; and with them.
void write_members(record_writer *writer, const record_form *form, const void *record);
void write_record(record_writer *writer, const record_form *form, const void *record);

// Whether it need not be written. `usual` is the default, or NULL for zero.
bool field_is_blank(const field *row, const void *member, const void *usual);

// Prints as few digits as give the same double, or float, again. Returns the end.
char *print_number(char text[NUMBER_TEXT_BYTES], double number, bool is_float);
