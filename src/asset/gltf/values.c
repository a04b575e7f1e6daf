// Checked access to the file's JSON.
#include "asset/gltf/reader.h"

#include <float.h>
#include <stdio.h>

bool gltf_has(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

bool gltf_require(gltf_reader *reader, const json_t *object, const char *key)
{
    return gltf_has(object, key) || GLTF_MALFORMED(reader, AT(object, key), "is missing");
}

// Every number is a JSON_REAL, since the file is parsed so.
static const json_t *typed(gltf_reader *reader, gltf_place place, json_type type, const char *type_name)
{
    const json_t *value = json_object_get(place.object, place.key);
    if (!value || json_is_null(value))
        return NULL;
    if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)))
        return value;

    GLTF_MALFORMED(reader, place, "must be %s", type_name);
    return NULL;
}

const json_t *gltf_object(gltf_reader *reader, const json_t *object, const char *key)
{
    return typed(reader, AT(object, key), JSON_OBJECT, "an object");
}

const json_t *gltf_array(gltf_reader *reader, const json_t *object, const char *key)
{
    return typed(reader, AT(object, key), JSON_ARRAY, "an array");
}

const json_t *gltf_extension(gltf_reader *reader, const json_t *object, const char *name)
{
    return gltf_object(reader, gltf_object(reader, object, "extensions"), name);
}

const char *gltf_text(gltf_reader *reader, const json_t *object, const char *key, const char *fallback)
{
    const json_t *value = typed(reader, AT(object, key), JSON_STRING, "a string");
    return value ? json_string_value(value) : fallback;
}

bool gltf_flag(gltf_reader *reader, const json_t *object, const char *key)
{
    const json_t *value = typed(reader, AT(object, key), JSON_TRUE, "true or false");
    return json_is_true(value);
}

static bool is_whole_below(const json_t *value, uint32_t end)
{
    double number = json_real_value(value);
    return json_is_real(value) && number >= 0 && number < end && number == floor(number);
}

uint32_t gltf_whole(gltf_reader *reader, const json_t *object, const char *key, uint32_t fallback)
{
    const json_t *value = typed(reader, AT(object, key), JSON_REAL, "a number");
    if (is_whole_below(value, GLTF_NONE))
        return (uint32_t)json_real_value(value);

    if (value)
        gltf_fail(reader, json_real_value(value) >= GLTF_NONE ? QL_ERROR_LIMIT : QL_ERROR_FORMAT, AT(object, key),
                  "is %.15g, and must be a whole number from 0 to %u", json_real_value(value), GLTF_NONE - 1);
    return fallback;
}

uint32_t gltf_required_whole(gltf_reader *reader, const json_t *object, const char *key)
{
    return gltf_require(reader, object, key) ? gltf_whole(reader, object, key, 0) : 0;
}

static bool fits_float(gltf_reader *reader, gltf_place place, const json_t *value)
{
    return fabs(json_real_value(value)) <= FLT_MAX ||
           GLTF_MALFORMED(reader, place, "holds %g, which is too large for a float", json_real_value(value));
}

float gltf_number(gltf_reader *reader, const json_t *object, const char *key, float fallback)
{
    const json_t *value = typed(reader, AT(object, key), JSON_REAL, "a number");
    return value && fits_float(reader, AT(object, key), value) ? (float)json_real_value(value) : fallback;
}

static const json_t *number_array(gltf_reader *reader, gltf_place place, size_t count)
{
    const json_t *array = gltf_array(reader, place.object, place.key);
    bool right = json_array_size(array) == count;
    for (size_t i = 0; right && i < count; i++) {
        const json_t *item = json_array_get(array, i);
        right = json_is_real(item) && fits_float(reader, place, item);
    }

    if (array && !right)
        GLTF_MALFORMED(reader, place, "must be %zu numbers", count);
    return right ? array : NULL;
}

void gltf_doubles(gltf_reader *reader, const json_t *object, const char *key, double *values, size_t count)
{
    const json_t *array = number_array(reader, AT(object, key), count);
    for (size_t i = 0; array && i < count; i++)
        values[i] = json_real_value(json_array_get(array, i));
}

void gltf_floats(gltf_reader *reader, const json_t *object, const char *key, float *values, size_t count)
{
    const json_t *array = number_array(reader, AT(object, key), count);
    for (size_t i = 0; array && i < count; i++)
        values[i] = (float)json_real_value(json_array_get(array, i));
}

typedef struct item_key {
    char text[24];
} item_key;

static item_key name_item(size_t position)
{
    item_key key;
    snprintf(key.text, sizeof key.text, "[%zu]", position);
    return key;
}

gltf_list gltf_read_list(gltf_reader *reader, const json_t *object, const char *key)
{
    const json_t *items = gltf_array(reader, object, key);
    for (size_t i = 0; i < json_array_size(items); i++)
        if (!json_is_object(json_array_get(items, i))) {
            item_key item = name_item(i);
            GLTF_MALFORMED(reader, AT(items, item.text), "must be an object");
            return (gltf_list){.name = key};
        }
    return (gltf_list){items, key, (uint32_t)json_array_size(items)};
}

const json_t *gltf_item(const gltf_list *list, uint32_t index)
{
    return json_array_get(list->items, index);
}

static uint32_t refuse_index(gltf_reader *reader, gltf_place place, const json_t *value, const gltf_list *list)
{
    if (json_is_real(value))
        GLTF_MALFORMED(reader, place, "is %.15g, which is not an index among the file's %u %s", json_real_value(value),
                       list->count, list->name);
    else
        GLTF_MALFORMED(reader, place, "must be a number");
    return GLTF_NONE;
}

uint32_t gltf_index(gltf_reader *reader, const json_t *object, const char *key, const gltf_list *list)
{
    const json_t *value = json_object_get(object, key);
    if (is_whole_below(value, list->count))
        return (uint32_t)json_real_value(value);
    return gltf_has(object, key) ? refuse_index(reader, AT(object, key), value, list) : GLTF_NONE;
}

uint32_t gltf_required_index(gltf_reader *reader, const json_t *object, const char *key, const gltf_list *list)
{
    return gltf_require(reader, object, key) ? gltf_index(reader, object, key, list) : GLTF_NONE;
}

uint32_t gltf_index_at(gltf_reader *reader, const json_t *array, size_t position, const gltf_list *list)
{
    const json_t *value = json_array_get(array, position);
    if (is_whole_below(value, list->count))
        return (uint32_t)json_real_value(value);

    item_key item = name_item(position);
    return refuse_index(reader, AT(array, item.text), value, list);
}

uint32_t gltf_map_find(const json_t *map, const char *key)
{
    const json_t *number = json_object_get(map, key);
    return number ? (uint32_t)json_integer_value(number) : GLTF_NONE;
}

void gltf_map_add(gltf_reader *reader, json_t **map, const char *key, uint32_t number)
{
    if (!*map)
        *map = json_object();
    if (json_object_set_new_nocheck(*map, key, json_integer(number)) != 0)
        gltf_fail_memory(reader);
}
