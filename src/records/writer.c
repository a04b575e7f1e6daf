#include "records/writer.h"

#include <math.h>
#include <string.h>

void write_raw(record_writer *writer, const char *text)
{
    if (writer->file)
        fputs(text, writer->file);
}

void write_text(record_writer *writer, const char *text)
{
    json_t *string = json_string(text);
    if (!string)
        writer->fault = "a name or a path is not UTF-8";
    else if (writer->file)
        json_dumpf(string, writer->file, JSON_ENCODE_ANY);
    json_decref(string);
}

// Absolute, if the two share no folder below the root.
void write_path(record_writer *writer, const char *path)
{
    char whole[PATH_BYTES];
    path_settle(writer->files, path, whole);

    size_t shared = 0;
    for (size_t i = 0; whole[i] && whole[i] == writer->folder[i]; i++)
        shared = whole[i] == '/' ? i + 1 : shared;
    if (path_is_absolute(whole) && writer->folder[shared] && shared <= strcspn(whole, "/") + 1) {
        write_text(writer, whole);
        return;
    }

    char relative[3 * PATH_BYTES];
    size_t used = 0;
    for (const char *slash = writer->folder + shared; (slash = strchr(slash, '/')); slash++)
        used += (size_t)snprintf(relative + used, sizeof relative - used, "../");
    snprintf(relative + used, sizeof relative - used, "%s", whole + shared);
    write_text(writer, relative);
}

void write_key(record_writer *writer, const char *key)
{
    write_raw(writer, writer->has_keys ? ", \"" : "\"");
    write_raw(writer, key);
    write_raw(writer, "\": ");
    writer->has_keys = true;
}

bool field_is_blank(const field *row, const void *member, const void *usual)
{
    if (row->type->is_blank && row->type->is_blank(row, member))
        return true;
    if (usual)
        return memcmp(member, usual, row->size) == 0;

    const char *bytes = member;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, row->size - 1) == 0;
}

void write_members(record_writer *writer, const record_form *form, const void *record)
{
    for (const field *row = form->fields; row < form->fields + form->field_count; row++) {
        const void *member = (const char *)record + row->offset;
        const void *usual = form->defaults ? (const char *)form->defaults + row->offset : NULL;
        if (row->is_required || !field_is_blank(row, member, usual)) {
            write_key(writer, row->key);
            row->type->write(writer, row, member);
        }
    }
}

void write_record(record_writer *writer, const record_form *form, const void *record)
{
    write_raw(writer, "{");
    writer->has_keys = false;
    write_members(writer, form, record);
    write_raw(writer, "}");
    writer->has_keys = true;
}

static char *print_decimal(char *text, int64_t scaled, int places)
{
    char digits[NUMBER_TEXT_BYTES];
    int count = 0;
    for (int64_t rest = llabs(scaled); rest > 0 || count <= places; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);

    if (scaled < 0)
        *text++ = '-';
    while (count-- > 0) {
        *text++ = digits[count];
        if (count == places && places > 0)
            *text++ = '.';
    }
    *text = '\0';
    return text;
}

// A quotient of two exact doubles is rounded just as the decimal is when it is read. printf takes ten times as long.
char *print_number(char text[NUMBER_TEXT_BYTES], double number, bool is_float)
{
    const int most_places = 15;
    const double exact_below = 9e15;
    double scale = 1;
    for (int places = 0; places <= most_places && fabs(number) * scale < exact_below; places++) {
        int64_t scaled = llrint(number * scale);
        double read = (double)scaled / scale;
        if (is_float ? (float)read == (float)number : read == number)
            return print_decimal(text, scaled, places);
        scale *= 10;
    }

    char *end =
        text + snprintf(text, NUMBER_TEXT_BYTES, "%.*e", (is_float ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG) - 1, number);
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return end;
}
