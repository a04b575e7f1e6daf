#include "records/reader.h"

#include "base/spelling.h"
#include "records/schema.h"

#include <string.h>

enum {
    MOST_FILE_BYTES = 1 << 30,
    SHOWN_BYTES = 256,
};

bool reader_open(record_reader *reader)
{
    byte_buffer file = {0};
    if (reader->text) {
        file = (byte_buffer){(uint8_t *)memory_copy_text(reader->text), strlen(reader->text)};
        if (!file.data)
            return fail_memory(&reader->error);
    } else if (!file_fetch(reader->files, reader->path, MOST_FILE_BYTES, &file, &reader->error)) {
        return false;
    }

    ql_error cause;
    return source_parse(&reader->source, file, &cause) ||
           fail(&reader->error, cause.status, "%s:%s", reader->path, cause.message);
}

void reader_close(record_reader *reader)
{
    source_free(&reader->source);
    arena_free(&reader->memory);
}

static void print_way(const json_step *step, char text[SHOWN_BYTES])
{
    if (!step)
        return;

    print_way(step->above, text);
    size_t used = strlen(text);
    if (step->key)
        snprintf(text + used, SHOWN_BYTES - used, "%s%.80s", used ? "." : "", step->key);
    else
        snprintf(text + used, SHOWN_BYTES - used, "[%zu]", step->index);
}

void reader_locate(const record_reader *reader, ql_error *note)
{
    char way[SHOWN_BYTES] = "";
    print_way(reader->step, way);
    fail_within(note, "%s:%zu%s%s", reader->path, source_line_of(&reader->source, reader->step), way[0] ? ": " : "",
                way);
    text_make_printable(note->message, false);
}

// A bad argument to the API is here a fault of the file.
bool reader_forward(record_reader *reader, const ql_error *cause)
{
    if (reader->error.status == QL_OK) {
        reader->error = *cause;
        reader->error.status = cause->status == QL_ERROR_ARGUMENT ? QL_ERROR_FORMAT : cause->status;
        reader_locate(reader, &reader->error);
    }
    return false;
}

bool reader_fail(record_reader *reader, const char *format, ...)
{
    ql_error cause;
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&cause, QL_ERROR_FORMAT, format, arguments);
    va_end(arguments);
    return reader_forward(reader, &cause);
}

bool reader_expected(record_reader *reader, const field *row, const json_t *value)
{
    char shown[SHOWN_BYTES / 2] = "";
    if (json_dumpb(value, shown, sizeof shown - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12)) >= sizeof shown)
        snprintf(shown, sizeof shown, "this long %s", json_is_array(value) ? "list" : "value");

    char wanted[SHOWN_BYTES];
    field_title(row, wanted, sizeof wanted);
    json_t *unquoted = json_loads(json_is_string(value) ? json_string_value(value) : "", JSON_DECODE_ANY, NULL);
    reader_fail(reader, "it takes %s, not %s%s", wanted, shown, unquoted ? "; leave out the quotes" : "");
    json_decref(unquoted);
    return false;
}

void *reader_allocate(record_reader *reader, size_t count, size_t item_size)
{
    void *memory = arena_allocate(&reader->memory, count, item_size);
    if (!memory)
        reader_forward(reader, &(ql_error){QL_ERROR_MEMORY, "out of memory"});
    return memory;
}

bool read_step(record_reader *reader, json_step step, const field *row, json_t *value, void *member)
{
    step.above = reader->step;
    reader->step = &step;
    bool is_read = row->type->read(reader, row, value, member);
    reader->step = step.above;
    return is_read;
}

static const field *find_field(const record_form *form, const char *key)
{
    for (uint32_t i = 0; form && i < form->field_count; i++)
        if (form->fields[i].key[0] == key[0] && strcmp(form->fields[i].key, key) == 0)
            return &form->fields[i];
    return NULL;
}

static bool refuse_key(record_reader *reader, const record_form *form, const record_form *also, const char *key)
{
    word_search search = {.typed = key};
    for (uint32_t i = 0; i < form->field_count; i++)
        word_try(&search, form->fields[i].key);
    for (uint32_t i = 0; also && i < also->field_count; i++)
        word_try(&search, also->fields[i].key);

    json_step step = {reader->step, .key = key};
    reader->step = &step;
    reader_fail(reader, "there is no such key; the nearest is \"%s\"", search.nearest);
    reader->step = step.above;
    return false;
}

// A null is the same as no key.
bool read_known_keys(record_reader *reader, const record_form *form, json_t *value, void *result)
{
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
    {
        const field *row = json_is_null(member) ? NULL : find_field(form, key);
        reader->record = value;
        if (row && !read_step(reader, (json_step){.key = key}, row, member, (char *)result + row->offset))
            return false;
    }
    return true;
}

bool read_record(record_reader *reader, const record_form *form, const record_form *also, json_t *value, void *result)
{
    if (form->defaults)
        memcpy(result, form->defaults, form->size);
    if (form->shorthand && json_is_string(value)) {
        const field *row = find_field(form, form->shorthand);
        return row->type->read(reader, row, value, (char *)result + row->offset);
    }
    if (!json_is_object(value))
        return reader_expected(reader, &(field){.type = &record_field, .form = form}, value);

    const char *key;
    json_t *member;
    json_object_foreach(value, key, member)
    {
        if (!find_field(form, key) && !find_field(also, key))
            return refuse_key(reader, form, also, key);
    }
    for (const field *row = form->fields; row < form->fields + form->field_count; row++) {
        member = row->is_required ? json_object_get(value, row->key) : json_true();
        if (!member || json_is_null(member))
            return reader_fail(reader, "it needs \"%s\"", row->key);
    }
    return read_known_keys(reader, form, value, result);
}
