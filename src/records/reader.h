// Reads JSON into the structs that tables of fields describe.
#pragma once

#include "base/arena.h"
#include "records/fields.h"
#include "records/source.h"

// Set `path` and `files`, and zero the rest.
struct record_reader {
    const char *path;
    const ql_files *files;
    json_source source;
    const json_step *step; // To the value that is being read.
    const json_t *record;  // The object that holds it.
    arena memory;          // Holds the lists and the paths that are read.
    ql_error error;        // The first fault.
    const char *text;      // If there is one, it is read in the file's place.
};

// The caller closes it, also after a failure.
bool reader_open(record_reader *reader);
void reader_close(record_reader *reader);

// Each keeps a fault, which names the file, the line and the key, and returns false.
PRINTF_LIKE(2) bool reader_fail(record_reader *reader, const char *format, ...);
bool reader_forward(record_reader *reader, const ql_error *cause);
bool reader_expected(record_reader *reader, const field *row, const json_t *value);

// Puts the file, the line and the key before a message.
void reader_locate(const record_reader *reader, ql_error *note);

// Zeroed. NULL, with a fault, when memory runs out.
void *reader_allocate(record_reader *reader, size_t count, size_t item_size);

// Starts from the form's defaults. `also` lists keys that someone else reads, and may be NULL.
bool read_record(record_reader *reader, const record_form *form, const record_form *also, json_t *value, void *result);

// Reads the keys that the form has, and passes over the rest.
bool read_known_keys(record_reader *reader, const record_form *form, json_t *value, void *result);

// Reads a value that lies one step further.
bool read_step(record_reader *reader, json_step step, const field *row, json_t *value, void *member);
