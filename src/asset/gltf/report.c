// The reader's errors, warnings and limit on memory.
#include "asset/gltf/reader.h"

#include <stdio.h>
#include <string.h>

enum {
    MOST_WARNINGS = 100,
    PLACE_BYTES = 256,

    // No file is refused below the first figure. Real ones decode to less than a hundred times their size.
    FREE_MEBIBYTES = 2048,
    BYTES_PER_BYTE_READ = 1024,
};

// An object or array of the JSON, and the way to it.
typedef struct gltf_container {
    const json_t *value;
    const char *key; // NULL for an item of an array.
    uint32_t position;
    uint32_t parent;
} gltf_container;

static bool list_container(gltf_reader *reader, gltf_container container)
{
    return !(json_is_object(container.value) || json_is_array(container.value)) ||
           ARRAY_PUSH(reader->containers, container);
}

static bool list_children(gltf_reader *reader, uint32_t parent)
{
    const json_t *value = reader->containers.items[parent].value;
    for (uint32_t i = 0; i < json_array_size(value); i++)
        if (!list_container(reader, (gltf_container){json_array_get(value, i), NULL, i, parent}))
            return false;

    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)value, key, member)
    {
        if (!list_container(reader, (gltf_container){member, key, 0, parent}))
            return false;
    }
    return true;
}

// Lists containers breadth first, as far as it must, and never twice. Gives the root, 0, if memory runs out.
static uint32_t find_container(gltf_reader *reader, const json_t *wanted)
{
    if (!wanted || (reader->containers.count == 0 && !list_container(reader, (gltf_container){.value = reader->root})))
        return 0;

    for (uint32_t i = 0; i < reader->containers.count; i++) {
        if (reader->containers.items[i].value == wanted)
            return i;
        while (i + 1 == reader->containers.count && reader->containers_opened <= i)
            if (!list_children(reader, reader->containers_opened++))
                return 0;
    }
    return 0;
}

static void name_container(const gltf_reader *reader, uint32_t index, char name[PLACE_BYTES])
{
    if (index == 0)
        return;

    const gltf_container *container = &reader->containers.items[index];
    name_container(reader, container->parent, name);
    size_t length = strlen(name);
    if (container->key)
        snprintf(name + length, PLACE_BYTES - length, "%s%s", length ? "." : "", container->key);
    else
        snprintf(name + length, PLACE_BYTES - length, "[%u]", container->position);
}

static void compose(gltf_reader *reader, gltf_place place, ql_error *message, const char *format, va_list arguments)
{
    char name[PLACE_BYTES] = "";
    name_container(reader, find_container(reader, place.object), name);

    fail_with_list(message, message->status, format, arguments);
    const char *key = place.key ? place.key : "";
    if (name[0] || key[0])
        fail_within(message, "%s%s%s", name, name[0] && key[0] && key[0] != '[' ? "." : "", key);
    text_make_printable(message->message, false);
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

    text_make_printable(memcpy(copy, text, size), false);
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
