// Reads Qianli's extras.
#include "asset/gltf/extras.h"

#include <string.h>
#include <strings.h>

static const char *const known_keys[] = {
    "qianli",          "qianli_open",           "qianli_cast_shadow",    "qianli_receive_shadow",
    "qianli_radius_m", "qianli_radius_degrees", "qianli_height_texture", "qianli_height_m"};

gltf_extras gltf_open_extras(gltf_reader *reader, const json_t *node, const json_t *held)
{
    const json_t *name = json_object_get(node, "name");
    return (gltf_extras){reader, node, held, json_is_string(name) ? json_string_value(name) : ""};
}

bool gltf_refuse_extras(const gltf_extras *extras, const char *fault)
{
    return GLTF_MALFORMED(extras->reader, AT(extras->node, NULL), "\"%.100s\" %s", extras->name, fault);
}

bool gltf_is_word(const char *text, const char *word)
{
    if (!text)
        return false;

    text += strspn(text, " \t");
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && text[length + strspn(text + length, " \t")] == '\0';
}

const json_t *gltf_find_extra(const gltf_extras *extras, const char *key)
{
    const json_t *owners[] = {extras->node, extras->held};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        json_t *object = json_object_get(owners[i], "extras");
        for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
            if (gltf_is_word(json_object_iter_key(at), key))
                return json_object_iter_value(at);
    }
    return NULL;
}

void gltf_check_extras(const gltf_extras *extras, const json_t *owner)
{
    json_t *object = json_object_get(owner, "extras");
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at);
        bool is_unknown = strncasecmp(key + strspn(key, " \t"), "qianli", strlen("qianli")) == 0;
        for (size_t i = 0; i < COUNT_OF(known_keys); i++)
            is_unknown &= !gltf_is_word(key, known_keys[i]);
        if (is_unknown)
            gltf_warn(
                extras->reader, AT(extras->node, NULL),
                "\"%.100s\" has the extra \"%.100s\", which is ignored; the known ones are qianli, and qianli_ with "
                "open, cast_shadow, receive_shadow, radius_m, radius_degrees, height_texture or height_m",
                extras->name, key);
    }
}

// A custom property is a number until its type is changed, so 1 and 0 are taken too, and text.
bool gltf_extra_switch(const gltf_extras *extras, const char *key)
{
    const json_t *value = gltf_find_extra(extras, key);
    const char *text = json_string_value(value);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    if (json_is_false(value) || number == 0 || gltf_is_word(text, "false") || gltf_is_word(text, "0"))
        return false;
    return !value || json_is_true(value) || number == 1 || gltf_is_word(text, "true") || gltf_is_word(text, "1") ||
           GLTF_MALFORMED(extras->reader, AT(extras->node, NULL), "\"%.100s\" has a %s that is not true or false",
                          extras->name, key);
}

float gltf_extra_size(const gltf_extras *extras, const char *key, float most)
{
    const json_t *value = gltf_find_extra(extras, key);
    if (!value)
        return 0;

    json_t *typed = json_is_string(value) ? json_loads(json_string_value(value), JSON_DECODE_ANY, NULL) : NULL;
    const json_t *number = typed ? typed : value;
    double size = json_is_number(number) ? json_number_value(number) : -1;
    json_decref(typed);
    if (size >= 0 && size <= most)
        return (float)size > 0 ? (float)size : QL_NONE;

    GLTF_MALFORMED(extras->reader, AT(extras->node, NULL), "\"%.100s\" has a %s that is not a number from 0 to %g",
                   extras->name, key, (double)most);
    return 0;
}
