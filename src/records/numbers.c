// The types of fields that hold numbers, vectors and colours.
#include "records/numbers.h"

#include "asset/srgb.h"
#include "base/maths.h"

#include <string.h>
#include <strings.h>

static bool is_in_range(const field *row, const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && fabs(number) <= FLT_MAX &&
           (!field_has_range(row) || (number >= row->lowest && number <= row->highest));
}

size_t numbers_from(const field *row, const json_t *value, double *numbers, size_t most)
{
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (i == most || !is_in_range(row, item))
            return 0;
        numbers[i] = json_number_value(item);
    }
    return json_is_array(value) && count == 1 ? 0 : count;
}

static void write_numbers(record_writer *writer, const double *numbers, size_t count, bool are_floats)
{
    char text[NUMBER_TEXT_BYTES];
    for (size_t i = 0; writer->file && i < count; i++) {
        print_number(text, numbers[i], are_floats);
        write_raw(writer, count == 1 ? "" : i == 0 ? "[" : ", ");
        write_raw(writer, text);
    }
    write_raw(writer, count == 1 ? "" : "]");
}

void write_floats(record_writer *writer, const float *numbers, size_t count)
{
    double wide[4];
    for (size_t i = 0; i < count; i++)
        wide[i] = numbers[i];
    write_numbers(writer, wide, count, true);
}

static bool read_floats(record_reader *reader, const field *row, json_t *value, void *member)
{
    double numbers[4];
    size_t count = row->size / sizeof(float);
    if (numbers_from(row, value, numbers, count) != count)
        return reader_expected(reader, row, value);

    for (size_t i = 0; i < count; i++)
        ((float *)member)[i] = numbers[i] == 0 && row->fallback != 0 ? QL_NONE : (float)numbers[i];
    return true;
}

// The API takes numbers past a range as the range's ends.
static double clamped(const field *row, double number)
{
    return field_has_range(row) ? CLAMP(number, row->lowest, row->highest) : number;
}

static void write_float_member(record_writer *writer, const field *row, const void *member)
{
    double numbers[4];
    for (size_t i = 0; i < row->size / sizeof(float); i++)
        numbers[i] = clamped(row, ((const float *)member)[i]);
    write_numbers(writer, numbers, row->size / sizeof(float), true);
}

static bool is_fallback(const field *row, const void *member)
{
    return row->fallback > 0 && *(const float *)member == row->fallback;
}

static bool read_doubles(record_reader *reader, const field *row, json_t *value, void *member)
{
    size_t count = row->size / sizeof(double);
    return numbers_from(row, value, member, count) == count || reader_expected(reader, row, value);
}

static void write_doubles(record_writer *writer, const field *row, const void *member)
{
    write_numbers(writer, member, row->size / sizeof(double), false);
}

// clang-format off
#define NUMBERS(count, title) \
    "{'title': '" title "', 'type': 'array', 'items': {'type': 'number'}," \
    " 'minItems': " #count ", 'maxItems': " #count "}"
#define NUMBER "{'title': 'a number', 'type': 'number'}"

const field_type float_field = {sizeof(float), NUMBER, read_floats, write_float_member, .is_blank = is_fallback};
const field_type vec2_field = {sizeof(ql_vec2), NUMBERS(2, "[x, y]"), read_floats, .write = write_float_member};
const field_type vec3_field = {sizeof(ql_vec3), NUMBERS(3, "[x, y, z]"), read_floats, .write = write_float_member};
const field_type vec4_field = {sizeof(ql_vec4), NUMBERS(4, "[x, y, z, w]"), read_floats, .write = write_float_member};
const field_type double_field = {sizeof(double), NUMBER, read_doubles, .write = write_doubles};
const field_type point_field = {sizeof(ql_point), NUMBERS(3, "[x, y, z]"), read_doubles, .write = write_doubles};
// clang-format on

static bool read_choice(const char *choices, const char *typed, uint32_t *place)
{
    for (*place = 0; typed && *choices; ++*place) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(typed) && strncasecmp(choices, typed, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool read_whole(record_reader *reader, const field *row, json_t *value, void *member)
{
    if (row->choices)
        return read_choice(row->choices, json_string_value(value), member) || reader_expected(reader, row, value);

    double number = json_number_value(value);
    if (!is_in_range(row, value) || number != floor(number) || number < 0 || number > UINT32_MAX)
        return reader_expected(reader, row, value);
    *(uint32_t *)member = (uint32_t)number;
    return true;
}

static void write_whole(record_writer *writer, const field *row, const void *member)
{
    uint32_t number = *(const uint32_t *)member;
    if (!row->choices) {
        write_numbers(writer, &(double){clamped(row, number)}, 1, false);
        return;
    }

    const char *choice = row->choices;
    for (; number > 0 && strchr(choice, '|'); number--)
        choice = strchr(choice, '|') + 1;
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)strcspn(choice, "|"), choice);
    write_text(writer, text);
}

const field_type whole_field = {sizeof(uint32_t), "{'title': 'a whole number', 'type': 'integer', 'minimum': 0}",
                                read_whole, .write = write_whole};

static size_t read_hex_color(const char *text, double color[4])
{
    size_t length = strlen(text);
    if (text[0] != '#' || (length != 7 && length != 9) || strspn(text + 1, "0123456789abcdefABCDEF") != length - 1)
        return 0;

    size_t count = length / 2;
    unsigned long bits = strtoul(text + 1, NULL, 16);
    for (size_t i = 0; i < count; i++) {
        float value = (float)(bits >> 8 * (count - 1 - i) & 0xffU) / 255;
        color[i] = i < 3 ? srgb_to_linear(value) : value;
    }
    return count;
}

// With a fallback, the API takes black for white, so black is refused.
static bool read_color(record_reader *reader, const field *row, json_t *value, void *member)
{
    double color[4] = {0, 0, 0, 1};
    size_t channels = row->size / sizeof(float);
    size_t count = json_is_string(value) ? read_hex_color(json_string_value(value), color)
                                         : numbers_from(row, value, color, channels);
    if (count < 3 || count > channels || MIN(color[0], MIN(color[1], color[2])) < 0 || color[3] < 0)
        return reader_expected(reader, row, value);
    if (channels == 3 && row->fallback != 0 && color[0] + color[1] + color[2] == 0)
        return reader_fail(reader, "it cannot be black; leave it out, or turn the thing down");

    color[3] = color[3] == 0 ? QL_NONE : color[3];
    for (size_t i = 0; i < channels; i++)
        ((float *)member)[i] = (float)color[i];
    return true;
}

static void write_rgba(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    float4 color = color_or_white(*(const ql_rgba *)member);
    write_floats(writer, color.raw, color.a == 1 ? 3 : 4);
}

static bool is_white(const field *row, const void *member)
{
    (void)row;
    return glms_vec4_eq(color_or_white(*(const ql_rgba *)member), 1);
}

// clang-format off
const field_type rgb_field = {sizeof(ql_rgb),
    "{'title': '[r, g, b] or #rrggbb', 'type': ['array', 'string'], 'items': {'type': 'number', 'minimum': 0},"
    " 'minItems': 3, 'maxItems': 3, 'pattern': '^#[0-9a-fA-F]{6}$'}",
    read_color, .write = write_float_member};
const field_type rgba_field = {sizeof(ql_rgba),
    "{'title': '[r, g, b], [r, g, b, a] or #rrggbb', 'type': ['array', 'string'],"
    " 'items': {'type': 'number', 'minimum': 0}, 'minItems': 3, 'maxItems': 4, 'pattern': '^#([0-9a-fA-F]{2}){3,4}$'}",
    read_color, write_rgba, .is_blank = is_white};
// clang-format on
