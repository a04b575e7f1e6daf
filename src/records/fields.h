// Tables that describe C structs field by field. One table gives a struct's JSON reader, its writer and its schema.
//
//     #define FIELDS_OF ql_light_desc
//     static const field light_fields[] = {
//         FIELD(kind, "What shines.", .choices = "point|spot|sun"),
//         FIELD(intensity, "Candela.", FROM_ZERO, .fallback = 100),
//     };
//     static const record_form light_form = RECORD_FORM("light", "A lamp or a sun.", light_fields);
//     #undef FIELDS_OF
//
// A member's C type picks how it is read. Its name is its key, so renaming it takes FIELD_AS: stored keys never change.
#pragma once

#include "base/array.h"

#include <float.h>
#include <jansson.h>
#include <qianli/types.h>

typedef struct field field;
typedef struct record_form record_form;
typedef struct record_reader record_reader;
typedef struct record_writer record_writer;

typedef struct field_type {
    size_t size;        // 0 if it varies.
    const char *schema; // JSON, in single quotes. Its title is what the docs and the errors call it.
    bool (*read)(record_reader *reader, const field *row, json_t *value, void *member);
    void (*write)(record_writer *writer, const field *row, const void *member);
    bool (*is_blank)(const field *row, const void *member); // If values other than the default can mean the same.
    const record_form *form;                                // That the schema refers to, if any.
} field_type;

struct field {
    const char *key;
    size_t offset, size;
    const field_type *type;
    const char *help;

    bool is_required;
    double lowest, highest; // Of each number in it. Both 0: any.
    float fallback;         // What the API takes a zero for, or VARIES. A file's 0 then becomes QL_NONE.
    const char *choices;    // "first|second", for an enum that counts from 0.
    uint32_t kind;          // For the type: of a texture, its ql_texture_kind. CUTOUT is a base colour.
    const record_form *form;

    const field *item;   // Of a list or an array,
    size_t count_offset; // and where its uint32_t count lies, from the member's start.
};

struct record_form {
    const char *name, *help;
    const field *fields;
    uint32_t field_count;
    size_t size;
    const void *defaults;  // Default: all zero.
    const char *shorthand; // The key that a bare string stands for, if any.
};

// A list of places, which may run to millions. Its key is "at", in an entry of one of the file's top-level lists.
typedef struct transform_list {
    ql_transform *items;
    uint32_t count;
} transform_list;

extern const field_type switch_field, whole_field, float_field, double_field, vec2_field, vec3_field, vec4_field,
    point_field, rgb_field, rgba_field, rotation_field, scale_field, given_scale_field, text_field, path_field,
    layers_field, extras_field, transforms_field, record_field, optional_field, list_field, array_field;

// These are in src/api/worlds/, since they name things in a world.
extern const field_type model_field, material_field, texture_field, shape_field, object_field;

// clang-format off
#define TYPE_FOR(value) _Generic((value),                                                                          \
    bool: &switch_field, uint32_t: &whole_field, float: &float_field, double: &double_field,                       \
    ql_vec2: &vec2_field, ql_vec3: &vec3_field, ql_vec4: &vec4_field, ql_point: &point_field,                      \
    ql_rgb: &rgb_field, ql_rgba: &rgba_field, ql_quat: &rotation_field, const char *: &text_field,                 \
    transform_list: &transforms_field, ql_model: &model_field, ql_material: &material_field,                       \
    ql_texture: &texture_field, ql_mesh: &shape_field, ql_object: &object_field)

#define MEMBER(member) (((FIELDS_OF *)0)->member)

// Each of these ends in the help, and then any of `struct field`'s options.
#define FIELD_OF_TYPE(name, member, field_type, ...) \
    {name, offsetof(FIELDS_OF, member), sizeof(__typeof__(MEMBER(member))), field_type, .help = __VA_ARGS__}
#define FIELD_AS(name, member, ...) FIELD_OF_TYPE(name, member, TYPE_FOR(MEMBER(member)), __VA_ARGS__)
#define FIELD(member, ...) FIELD_AS(#member, member, __VA_ARGS__)

// A `const char *` that is relative to the file. It is given joined, and lives only for the load.
#define FIELD_PATH(name, member, ...) FIELD_OF_TYPE(name, member, &path_field, __VA_ARGS__)

// A struct inside the struct.
#define FIELD_RECORD(member, inner, ...) FIELD_OF_TYPE(#member, member, &record_field, __VA_ARGS__, .form = inner)

// The same, where an empty one is not the same as none. The member is a MAYBE of the struct.
#define MAYBE(c_type) struct { c_type value; bool is_given; }
#define FIELD_OPTIONAL(member, inner, ...) FIELD_OF_TYPE(#member, member, &optional_field, __VA_ARGS__, .form = inner)

// A pointer to `count` items, and an array in place. An array with no count names itself as its count; its blank items
// at the end are then not written.
#define FIELD_LIST(member, count, each, ...) FIELD_OF_TYPE(#member, member, &list_field, __VA_ARGS__, .item = each, \
    .count_offset = offsetof(FIELDS_OF, count) - offsetof(FIELDS_OF, member))
#define FIELD_ARRAY(member, count, each, ...) FIELD_OF_TYPE(#member, member, &array_field, __VA_ARGS__, .item = each, \
    .count_offset = offsetof(FIELDS_OF, count) - offsetof(FIELDS_OF, member))

// Their items: ITEMS(ql_point) or ITEMS(float, FROM_ZERO); and RECORDS(ql_terrain_layer, &layer_form).
#define ITEMS(...) ITEMS_WITH(__VA_ARGS__, .help = "")
#define ITEMS_WITH(c_type, ...) (&(const field){.size = sizeof(c_type), .type = TYPE_FOR(*(c_type *)0), __VA_ARGS__})
#define RECORDS(c_type, inner) (&(const field){.size = sizeof(c_type), .type = &record_field, .form = (inner)})

// It ends in the fields, and then any of `struct record_form`'s options.
#define RECORD_FORM(name, help, ...) RECORD_FORM_WITH(name, help, __VA_ARGS__, .size = sizeof(FIELDS_OF))
#define RECORD_FORM_WITH(name, help, rows, ...) {name, help, rows, COUNT_OF(rows), __VA_ARGS__}
// clang-format on

static inline bool field_has_range(const field *row)
{
    return row->lowest != 0 || row->highest != 0;
}

#define RANGE(low, high) .lowest = (low), .highest = (high)
#define FROM_ZERO RANGE(0, FLT_MAX)
#define ABOVE_ZERO RANGE(FLT_MIN, FLT_MAX)
#define REQUIRED .is_required = true
#define VARIES (-1)
