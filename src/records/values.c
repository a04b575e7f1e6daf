// The types of fields that hold switches, text, and other fields.
#include "base/maths.h"
#include "records/reader.h"
#include "records/writer.h"

#include <string.h>

static bool read_switch(record_reader *reader, const field *row, json_t *value, void *member)
{
    *(bool *)member = json_is_true(value);
    return json_is_boolean(value) || reader_expected(reader, row, value);
}

static void write_switch(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_raw(writer, *(const bool *)member ? "true" : "false");
}

const field_type switch_field = {sizeof(bool), "{'title': 'true or false', 'type': 'boolean'}", read_switch,
                                 .write = write_switch};

static bool read_text(record_reader *reader, const field *row, json_t *value, void *member)
{
    *(const char **)member = json_string_value(value);
    return json_is_string(value) || reader_expected(reader, row, value);
}

static void write_text_member(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_text(writer, *(const char *const *)member);
}

const field_type text_field = {sizeof(char *), "{'title': 'text', 'type': 'string'}", read_text,
                               .write = write_text_member};

// No path holds a tab or a line's end, so one in "models\tree.glb" was typed as a backslash and a letter.
static bool read_path(record_reader *reader, const field *row, json_t *value, void *member)
{
    static const char controls[] = "\b\f\n\r\t";
    const char *typed = json_string_value(value);
    if (!typed || !typed[0])
        return reader_expected(reader, row, value);

    char name[PATH_BYTES] = "";
    char joined[PATH_BYTES];
    for (size_t used = 0; *typed && used + 2 < sizeof name; typed++) {
        const char *control = strchr(controls, *typed);
        name[used++] = control ? '/' : *typed;
        if (control)
            name[used++] = "bfnrt"[control - controls];
    }
    if (*typed || !path_beside(reader->files, reader->path, name, joined))
        return reader_fail(reader, "the path is too long");

    ql_error cause;
    if (!path_check_reach(reader->files, reader->path, name, &cause))
        return reader_forward(reader, &cause);

    char *kept = reader_allocate(reader, strlen(joined) + 1, 1);
    *(const char **)member = kept ? memcpy(kept, joined, strlen(joined) + 1) : NULL;
    return kept != NULL;
}

static void write_path_member(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_path(writer, *(const char *const *)member);
}

const field_type path_field = {sizeof(char *), "{'title': 'a path', 'type': 'string', 'minLength': 1}", read_path,
                               .write = write_path_member};

// With 15 digits, 0.1 stays 0.1; they are used if they lose nothing.
static bool read_extras(record_reader *reader, const field *row, json_t *value, void *member)
{
    if (!json_is_object(value))
        return reader_expected(reader, row, value);

    for (size_t digits = DBL_DIG;; digits++) {
        size_t size = json_dumpb(value, NULL, 0, JSON_REAL_PRECISION(digits));
        char *text = reader_allocate(reader, size + 1, 1);
        if (!text)
            return false;

        json_dumpb(value, text, size, JSON_REAL_PRECISION(digits));
        *(const char **)member = text;
        json_t *again = json_loads(text, 0, NULL);
        bool is_exact = digits == DBL_DECIMAL_DIG || json_equal(value, again);
        json_decref(again);
        if (is_exact)
            return true;
    }
}

static void write_extras(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_raw(writer, *(const char *const *)member);
}

const field_type extras_field = {sizeof(char *), "{'title': 'any {object}', 'type': 'object'}", read_extras,
                                 .write = write_extras};

static bool read_layers(record_reader *reader, const field *row, json_t *value, void *member)
{
    uint32_t mask = 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        double layer = json_is_number(item) ? json_number_value(item) : -1;
        if (layer < 0 || layer > 31 || layer != floor(layer))
            return reader_expected(reader, row, value);
        mask |= 1U << (uint32_t)layer;
    }
    *(uint32_t *)member = mask;
    return json_is_array(value) || reader_expected(reader, row, value);
}

static void write_layers(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    write_raw(writer, "[");
    for (uint32_t mask = *(const uint32_t *)member; mask; mask &= mask - 1) {
        char text[NUMBER_TEXT_BYTES];
        snprintf(text, sizeof text, mask & (mask - 1) ? "%d, " : "%d", __builtin_ctz(mask));
        write_raw(writer, text);
    }
    write_raw(writer, "]");
}

const field_type layers_field = {sizeof(uint32_t),
                                 "{'title': 'a list of numbers from 0 to 31', 'type': 'array',"
                                 " 'items': {'type': 'integer', 'minimum': 0, 'maximum': 31}}",
                                 read_layers, .write = write_layers};

static bool read_inner(record_reader *reader, const field *row, json_t *value, void *member)
{
    return read_record(reader, row->form, NULL, value, member);
}

static void write_inner(record_writer *writer, const field *row, const void *member)
{
    write_record(writer, row->form, member);
}

static bool is_inner_blank(const field *row, const void *member)
{
    const char *usual = row->form->defaults;
    for (const field *inner = row->form->fields; inner < row->form->fields + row->form->field_count; inner++)
        if (!field_is_blank(inner, (const char *)member + inner->offset, usual ? usual + inner->offset : NULL))
            return false;
    return true;
}

const field_type record_field = {0, "{}", read_inner, write_inner, .is_blank = is_inner_blank};

static bool read_optional(record_reader *reader, const field *row, json_t *value, void *member)
{
    ((bool *)member)[row->form->size] = true;
    return read_inner(reader, row, value, member);
}

const field_type optional_field = {0, "{}", read_optional, .write = write_inner};

static bool read_items(record_reader *reader, const field *row, json_t *value, void *member)
{
    size_t count = json_array_size(value);
    bool is_in_place = row->type == &array_field;
    if (!json_is_array(value) || (is_in_place && count > row->size / row->item->size))
        return reader_expected(reader, row, value);

    char *items = is_in_place ? member : reader_allocate(reader, count, row->item->size);
    if (!is_in_place)
        memcpy(member, (void *)&items, sizeof items);
    if (row->count_offset)
        *(uint32_t *)((char *)member + (ptrdiff_t)row->count_offset) = (uint32_t)count;

    for (size_t i = 0; items && i < count; i++)
        if (!read_step(reader, (json_step){.index = i}, row->item, json_array_get(value, i),
                       items + i * row->item->size))
            return false;
    return items != NULL;
}

static size_t count_items(const field *row, const void *member)
{
    if (row->count_offset)
        return *(const uint32_t *)((const char *)member + (ptrdiff_t)row->count_offset);

    size_t count = row->size / row->item->size;
    while (count > 0 && field_is_blank(row->item, (const char *)member + (count - 1) * row->item->size, NULL))
        count--;
    return count;
}

static void write_items(record_writer *writer, const field *row, const void *member)
{
    const char *items = row->type == &array_field ? member : *(const char *const *)member;
    write_raw(writer, "[");
    for (size_t i = 0, count = count_items(row, member); i < count; i++) {
        write_raw(writer, i > 0 ? "," : "");
        write_raw(writer, row->item->form ? "\n      " : i > 0 ? " " : "");
        row->item->type->write(writer, row->item, items + i * row->item->size);
    }
    write_raw(writer, "]");
}

static bool has_no_items(const field *row, const void *member)
{
    return count_items(row, member) == 0;
}

const field_type list_field = {sizeof(void *), "{'type': 'array'}", read_items, write_items, .is_blank = has_no_items};
const field_type array_field = {0, "{'type': 'array'}", read_items, write_items, .is_blank = has_no_items};
