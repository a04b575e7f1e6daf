// The reader's errors, warnings and limit on memory.
#include "asset/gltf/reader.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_WARNINGS = 100,
    DEEPEST_PLACE = 10, // Deeper than anything that the reader looks at.
    PLACE_BYTES = 256,

    // No file is refused below the first figure. Real ones decode to less than a hundred times their size.
    FREE_MEBIBYTES = 2048,
    BYTES_PER_BYTE_READ = 256,
};

// Appends the way from `value` down to `wanted` to `name`, which holds `length` bytes.
static bool find_place(const json_t *value, const json_t *wanted, char *name, size_t length, int depth)
{
    if (value == wanted)
        return true;
    if (depth == DEEPEST_PLACE || length + 64 > PLACE_BYTES)
        return false;

    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        if ((json_is_object(item) || json_is_array(item)) &&
            find_place(item, wanted, name, length + (size_t)snprintf(name + length, 64, "[%zu]", i), depth + 1))
            return true;
    }

    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)value, key, member)
    {
        if ((json_is_object(member) || json_is_array(member)) &&
            find_place(member, wanted, name,
                       length + (size_t)snprintf(name + length, 64, "%s%.60s", length ? "." : "", key), depth + 1))
            return true;
    }
    name[length] = '\0';
    return false;
}

// The bytes in the character at `text`; 0 if it is not UTF-8, or is a control or reorders the text round it.
static size_t printable_length(const unsigned char *text)
{
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc2 || text[0] > 0xf4)
        return 0;

    size_t length = 2 + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0u) != 0x80)
            return 0;
        code = code << 6u | (text[i] & 0x3fu);
    }

    const uint32_t least[] = {0xa0, 0x800, 0x10000};
    bool valid = code >= least[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return valid && !reorders ? length : 0;
}

static void replace_controls(char *text)
{
    while (*text) {
        size_t length = printable_length((const unsigned char *)text);
        if (length == 0)
            *text = '?';
        text += MAX(length, 1);
    }
}

static void compose(const gltf_reader *reader, gltf_place place, ql_error *message, const char *format,
                    va_list arguments)
{
    char name[PLACE_BYTES] = "";
    if (place.object && !find_place(reader->root, place.object, name, 0, 0))
        name[0] = '\0';

    fail_with_list(message, message->status, format, arguments);
    const char *key = place.key ? place.key : "";
    if (name[0] || key[0])
        fail_within(message, "%s%s%s", name, name[0] && key[0] && key[0] != '[' ? "." : "", key);
    replace_controls(message->message);
}

bool gltf_fail(gltf_reader *reader, ql_status status, gltf_place place, const char *format, ...)
{
    if (!gltf_ok(reader))
        return false;

    va_list arguments;
    va_start(arguments, format);
    reader->error.status = status;
    compose(reader, place, &reader->error, format, arguments);
    va_end(arguments);
    return false;
}

bool gltf_fail_memory(gltf_reader *reader)
{
    return gltf_ok(reader) && fail_memory(&reader->error);
}

void gltf_warn(gltf_reader *reader, gltf_place place, const char *format, ...)
{
    if (!gltf_ok(reader) || reader->warnings.count > MOST_WARNINGS)
        return;

    ql_error warning = {.message = "further warnings are left out"};
    if (reader->warnings.count < MOST_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        compose(reader, place, &warning, format, arguments);
        va_end(arguments);
    }
    if (!ARRAY_PUSH(reader->warnings, gltf_keep_text(reader, warning.message)))
        gltf_fail_memory(reader);
}

const char *gltf_keep_text(gltf_reader *reader, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy =
        gltf_spend(reader, AT(NULL, NULL), size) ? gltf_allocate(reader, &reader->model->memory, size, 1) : NULL;
    if (!copy)
        return "";

    replace_controls(memcpy(copy, text, size));
    return copy;
}

bool gltf_spend(gltf_reader *reader, gltf_place place, uint64_t bytes)
{
    uint64_t allowed = ((uint64_t)FREE_MEBIBYTES << 20u) + BYTES_PER_BYTE_READ * reader->bytes_read;
    if (bytes > allowed - reader->bytes_spent)
        return gltf_fail(reader, QL_ERROR_LIMIT, place,
                         "the model would need more than %llu MiB of memory; the limit is %d MiB and %d times the size "
                         "of its files",
                         (unsigned long long)(allowed >> 20u), FREE_MEBIBYTES, BYTES_PER_BYTE_READ);

    reader->bytes_spent += bytes;
    return gltf_ok(reader);
}

void *gltf_allocate(gltf_reader *reader, arena *memory, size_t count, size_t item_size)
{
    void *items = arena_allocate(memory, count, item_size);
    if (!items)
        gltf_fail_memory(reader);
    return items;
}
