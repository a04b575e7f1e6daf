// The types of fields that hold rotations, scales, and lists of places.
#include "base/maths.h"
#include "records/numbers.h"

#include <string.h>

enum {
    MOST_PLACES = 16000000,
    LONGEST_ROW = 10,
};

static const double radians_per_degree = 3.14159265358979323846 / 180;

// Roll about Z, then pitch about X, then heading about Y.
ql_quat rotation_from(const double *numbers, size_t count)
{
    if (count == 4)
        return (ql_quat){(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]};
    if (count == 1)
        return (ql_quat){0, (float)sin(numbers[0] * radians_per_degree / 2), 0,
                         (float)cos(numbers[0] * radians_per_degree / 2)};

    double s[3];
    double c[3];
    for (int i = 0; i < 3; i++) {
        s[i] = sin(numbers[i] * radians_per_degree / 2);
        c[i] = cos(numbers[i] * radians_per_degree / 2);
    }
    return (ql_quat){(float)(s[0] * c[1] * c[2] + c[0] * s[1] * s[2]), (float)(c[0] * s[1] * c[2] - s[0] * c[1] * s[2]),
                     (float)(c[0] * c[1] * s[2] - s[0] * s[1] * c[2]),
                     (float)(c[0] * c[1] * c[2] + s[0] * s[1] * s[2])};
}

// Rounds the angles to what someone might have typed. A quaternion and its negative are the same rotation.
static bool angles_give(ql_quat turn, double *radians, size_t count, float *numbers)
{
    const double steps_per_degree = 1000;
    for (size_t i = 0; i < count; i++) {
        radians[i] = round(radians[i] / radians_per_degree * steps_per_degree) / steps_per_degree;
        numbers[i] = (float)radians[i];
    }

    const float residue = 1e-12f; // Of a cosine that should be zero.
    ql_quat again = rotation_from(radians, count);
    float sign = copysignf(1, again.x * turn.x + again.y * turn.y + again.z * turn.z + again.w * turn.w);
    return fabsf(again.x - sign * turn.x) + fabsf(again.y - sign * turn.y) + fabsf(again.z - sign * turn.z) +
               fabsf(again.w - sign * turn.w) <
           residue;
}

size_t rotation_to_numbers(ql_quat rotation, float numbers[4])
{
    double x = rotation.x;
    double y = rotation.y;
    double z = rotation.z;
    double w = rotation.w;
    if (x == 0 && y == 0 && z == 0)
        return 0;
    if (x == 0 && z == 0 && angles_give(rotation, &(double){2 * atan2(y, w)}, 1, numbers))
        return 1;

    double rise = 2 * (w * x - y * z) / (x * x + y * y + z * z + w * w);
    double angles[3] = {asin(CLAMP(rise, -1, 1)), atan2(2 * (x * z + w * y), w * w - x * x - y * y + z * z),
                        atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)};
    if (angles_give(rotation, angles, 3, numbers))
        return 3;

    memcpy(numbers, &rotation, sizeof rotation);
    return 4;
}

static bool read_rotation(record_reader *reader, const field *row, json_t *value, void *member)
{
    double numbers[4];
    size_t count = numbers_from(row, value, numbers, 4);
    if (count == 0 || count == 2)
        return reader_expected(reader, row, value);
    *(ql_quat *)member = rotation_from(numbers, count);
    return true;
}

static void write_rotation(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    float numbers[4] = {0};
    size_t count = rotation_to_numbers(*(const ql_quat *)member, numbers);
    write_floats(writer, numbers, MAX(count, 1));
}

bool scale_is_plain(ql_vec3 scale)
{
    return scale.x == scale.y && scale.y == scale.z && (scale.x == 0 || scale.x == 1);
}

// False for all zeros, which the API would take for ones.
static bool scale_from(const double *numbers, size_t count, ql_vec3 *scale)
{
    *scale = (ql_vec3){(float)numbers[0], (float)numbers[count / 2], (float)numbers[count - 1]};
    return scale->x != 0 || scale->y != 0 || scale->z != 0;
}

static bool read_scale(record_reader *reader, const field *row, json_t *value, void *member)
{
    double numbers[3];
    size_t count = numbers_from(row, value, numbers, 3);
    if (count != 1 && count != 3)
        return reader_expected(reader, row, value);
    return scale_from(numbers, count, member) || reader_fail(reader, "it cannot be 0; hide the thing instead");
}

static void write_scale(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    float3 scale = float3_from(*(const ql_vec3 *)member);
    write_floats(writer, scale.raw, scale.x == scale.y && scale.y == scale.z ? 1 : 3);
}

static bool is_unscaled(const field *row, const void *member)
{
    (void)row;
    return scale_is_plain(*(const ql_vec3 *)member);
}

// Up to 15 digits make an exact double, so one division rounds as strtod does, in a tenth of the time. NULL if there is
// no number.
static const char *scan_number(const char *text, double *number)
{
    const int exact_digits = 15;
    const char *at = text + (*text == '-');
    uint64_t whole = 0;
    double scale = 1;
    int digits = 0;
    for (; *at >= '0' && *at <= '9'; at++, digits++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    for (at += *at == '.'; *at >= '0' && *at <= '9'; at++, digits++) {
        whole = whole * 10 + (uint64_t)(*at - '0');
        scale *= 10;
    }
    if (digits > 0 && digits <= exact_digits && *at != 'e' && *at != 'E') {
        *number = (*text == '-' ? -(double)whole : (double)whole) / scale;
        return at;
    }

    char *end;
    *number = system_read_number(text, &end);
    return digits > 0 && fabs(*number) <= FLT_MAX ? end : NULL;
}

// NULL unless it is a sound row.
static const char *scan_place(const char *text, ql_transform *place)
{
    double numbers[LONGEST_ROW];
    size_t count = 0;
    for (; *text == (count == 0 ? '[' : ',') && count < LONGEST_ROW; text = skip_space(text)) {
        text = scan_number(skip_space(text + 1), &numbers[count++]);
        if (!text)
            return NULL;
    }
    if (*text != ']' || count < 3 || (count > 5 && count < 9))
        return NULL;

    size_t turns = count > 5 ? count - 6 : count > 3;
    *place = (ql_transform){.position = {numbers[0], numbers[1], numbers[2]}};
    if (turns > 0)
        place->rotation = rotation_from(numbers + 3, turns);
    bool is_sound = count < 5 || scale_from(numbers + 3 + turns, count - 3 - turns, &place->scale);
    return is_sound ? skip_space(text + 1) : NULL;
}

static bool refuse_place(record_reader *reader, const char *text, uint32_t index)
{
    json_step step = {reader->step, .index = index};
    reader->step = &step;
    reader_fail(reader,
                "a place is [x, y, z], [x, y, z, degrees] or [x, y, z, degrees, scale], or has 9 or 10 numbers; its "
                "scale is not 0, and a comma follows it. This is %.*s",
                (int)MIN(strcspn(text, "]\r\n") + (text[strcspn(text, "]\r\n")] == ']'), 120), text);
    reader->step = step.above;
    return false;
}

static bool read_places(record_reader *reader, const field *row, json_t *value, void *member)
{
    const json_source *source = &reader->source;
    size_t table = (size_t)json_integer_value(value);
    const char *text =
        json_is_integer(value) && table < source->tables.count ? source->text + source->tables.items[table] : "";
    if (*text != '[')
        return reader_fail(reader, "it takes a list of places, such as [[0, 0, 0], [5, 0, 2]]");

    (void)row;
    size_t most = 0;
    for (const char *at = text + 1; *(at += strcspn(at, "[\"}")) == '['; at++)
        most++;
    if (most > MOST_PLACES)
        return reader_forward(reader, &(ql_error){QL_ERROR_LIMIT, "a list has at most 16,000,000 places"});

    transform_list *list = member;
    *list = (transform_list){reader_allocate(reader, most + 1, sizeof(ql_transform)), 0};
    for (text = skip_space(text + 1); list->items && *text != ']'; list->count++) {
        const char *end = scan_place(text, &list->items[list->count]);
        if (!end || (*end != ',' && *end != ']'))
            return refuse_place(reader, text, list->count);
        text = skip_space(end + (*end == ','));
    }
    return list->items != NULL;
}

// Everything but the position.
static size_t place_to_numbers(const ql_transform *place, float numbers[LONGEST_ROW])
{
    size_t turns = rotation_to_numbers(place->rotation, numbers);
    ql_vec3 scale = scale_is_plain(place->scale) ? (ql_vec3){1, 1, 1} : place->scale;
    float heading = turns == 1 ? numbers[0] : 0;
    if (turns <= 1 && scale.x == scale.y && scale.y == scale.z) {
        memcpy(numbers, (float[]){heading, scale.x}, 2 * sizeof(float));
        return scale.x == 1 ? turns : 2;
    }

    if (turns <= 1)
        memcpy(numbers, (float[]){0, heading, 0}, 3 * sizeof(float));
    memcpy(numbers + MAX(turns, 3), &scale, sizeof scale);
    return MAX(turns, 3) + 3;
}

static void write_places(record_writer *writer, const field *row, const void *member)
{
    (void)row;
    const transform_list *list = member;
    write_raw(writer, "[");
    for (uint32_t i = 0; writer->file && i < list->count; i++) {
        char line[LONGEST_ROW * (NUMBER_TEXT_BYTES + 2)];
        char *end = line;
        float rest[LONGEST_ROW];
        ql_point at = list->items[i].position;
        size_t count = 3 + place_to_numbers(&list->items[i], rest);
        for (size_t k = 0; k < count; k++) {
            end = print_number(end, k < 3 ? (double[]){at.x, at.y, at.z}[k] : rest[k - 3], k >= 3);
            memcpy(end, k + 1 < count ? ", " : i + 1 < list->count ? "]," : "]\0", 3);
            end += 2;
        }
        write_raw(writer, "\n      [");
        write_raw(writer, line);
    }
    write_raw(writer, "\n    ]");
}

// clang-format off
const field_type rotation_field = {sizeof(ql_quat),
    "{'title': 'degrees about Y, [x, y, z] degrees, or a quaternion', 'type': ['number', 'array'],"
    " 'items': {'type': 'number'}, 'minItems': 3, 'maxItems': 4}",
    read_rotation, .write = write_rotation};
static const char scale_schema[] =
    "{'title': 'a number or [x, y, z]', 'type': ['number', 'array'], 'items': {'type': 'number'},"
    " 'minItems': 3, 'maxItems': 3}";
const field_type scale_field = {sizeof(ql_vec3), scale_schema, read_scale, write_scale, .is_blank = is_unscaled};
// For where leaving it out means something other than 1.
const field_type given_scale_field = {sizeof(ql_vec3), scale_schema, read_scale, .write = write_scale};
const field_type transforms_field = {sizeof(transform_list),
    "{'title': 'a list of places', 'type': 'array', 'items': {'type': 'array', 'items': {'type': 'number'},"
    " 'anyOf': [{'minItems': 3, 'maxItems': 5}, {'minItems': 9, 'maxItems': 10}]}}",
    read_places, .write = write_places};
// clang-format on
