#include "features/bake/settings.h"

#include <string.h>

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " ");
}

// Returns where it ends, or NULL.
static const char *parse_set(const char *text, set_blend *blend)
{
    size_t length = strcspn(text, ":, ");
    if (length >= BAKE_NAME_BYTES || blend->count == MOST_BLENDED_SETS)
        return NULL;

    char *name = memcpy(blend->names[blend->count], text, length);
    for (uint32_t i = 0; i < blend->count; i++)
        if (strcmp(blend->names[i], name) == 0)
            return NULL;

    double weight = 1;
    text = after_spaces(text + length);
    if (*text == ':') {
        char *end;
        weight = system_read_number(text + 1, &end);
        text = end == text + 1 ? NULL : after_spaces(end);
    }
    blend->weights[blend->count++] = (float)weight;
    return bake_name_is_valid(name) && weight >= 0 && weight < 1e30 ? text : NULL;
}

bool set_blend_parse(const char *text, set_blend *blend, ql_error *error)
{
    *blend = (set_blend){0};
    const char *at = parse_set(*after_spaces(text) ? after_spaces(text) : DEFAULT_BAKE_SET, blend);
    while (at && *at == ',')
        at = parse_set(after_spaces(at + 1), blend);

    float total = 0;
    for (uint32_t i = 0; i < blend->count; i++)
        total += blend->weights[i];
    if (!at || *at || !(total > 0))
        return fail(error, QL_ERROR_ARGUMENT,
                    "bake.sets takes up to %d different names, as in day:3,dusk:1, with weights that are not all 0; "
                    "not \"%.100s\"",
                    MOST_BLENDED_SETS, text);

    for (uint32_t i = 0; i < blend->count; i++)
        blend->weights[i] /= total;
    return true;
}
