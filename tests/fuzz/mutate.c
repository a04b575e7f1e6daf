// Most changes to JSON's bytes only make it invalid, so most changes here are to its values.
#include "fuzz.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    GLB_JSON_AT = 20,
    MOST_PLACES = 4096,
};

static const char *const awkward_values[] = {
    "0",     "1",        "2",          "3",          "4",      "-1",     "0.5",        "255",      "256",
    "65535", "65536",    "2147483647", "4294967295", "1e9",    "1e15",   "-1e15",      "1e-30",    "3e38",
    "1e308", "5120",     "5121",       "5122",       "5123",   "5125",   "5126",       "null",     "true",
    "[]",    "{}",       "[0,0,0]",    "[0,0,0,0]",  "[0,1]",  "\"\"",   "\"VEC4\"",   "\"MAT4\"", "\"\\u001b\"",
    "1e-4",  "\"MASK\"", "\"a.png\"",  "\"a.gltf\"", "100000", "\"%s\"", "\"SCALAR\"",
};

// A member of an object, or an item of an array.
typedef struct place {
    json_t *container, *value;
    const char *key;
    size_t index;
} place;

typedef struct place_list {
    place items[MOST_PLACES];
    size_t count;
} place_list;

uint32_t random_below(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U; // Knuth's MMIX generator.
    return count > 0 ? (uint32_t)((*state >> 33U) % count) : 0;
}

static void list_places(json_t *root, place_list *list)
{
    list->items[0] = (place){.value = root};
    list->count = 1;
    for (const place *next = list->items; next < list->items + list->count; next++) {
        json_t *container = next->value;
        for (size_t i = 0; i < json_array_size(container) && list->count < MOST_PLACES; i++)
            list->items[list->count++] = (place){container, json_array_get(container, i), NULL, i};
        for (void *at = json_object_iter(container); at && list->count < MOST_PLACES;
             at = json_object_iter_next(container, at))
            list->items[list->count++] = (place){container, json_object_iter_value(at), json_object_iter_key(at)};
    }
}

static json_t *new_value(const json_t *old, const json_t *other, uint64_t *state)
{
    static const double factors[] = {-1, 2, 0.5, 16, 1000, 0.001};
    uint32_t choice = random_below(state, 6);
    double number = json_number_value(old);
    if (choice == 0)
        return json_deep_copy(other);
    if (choice == 1 && json_is_number(old))
        return json_real(number + (double)random_below(state, 5) - 2);
    if (choice == 2 && json_is_number(old))
        return json_real(number * factors[random_below(state, sizeof factors / sizeof *factors)]);
    return json_loads(awkward_values[random_below(state, sizeof awkward_values / sizeof *awkward_values)],
                      JSON_DECODE_ANY, NULL);
}

static void change_value(json_t *root, uint64_t *state)
{
    static place_list list;
    list_places(root, &list);
    if (list.count < 2)
        return;

    place at = list.items[1 + random_below(state, list.count - 1)];
    place other = list.items[1 + random_below(state, list.count - 1)];
    uint32_t choice = random_below(state, 8);
    if (choice == 0 && at.key)
        json_object_del(at.container, at.key);
    else if (choice == 0)
        json_array_remove(at.container, at.index);
    else if (choice == 1 && at.key && other.key)
        json_object_set_new(at.container, other.key, json_deep_copy(other.value));
    else if (choice == 1 && !at.key)
        json_array_append_new(at.container, json_deep_copy(at.value));
    else if (at.key)
        json_object_set_new(at.container, at.key, new_value(at.value, other.value, state));
    else
        json_array_set_new(at.container, at.index, new_value(at.value, other.value, state));
}

// Returns the new size, or 0 if there is no JSON between these offsets or no room.
static size_t change_json(uint8_t *data, size_t start, size_t end, size_t size, size_t most_size, uint64_t *state)
{
    const uint8_t *brace = memchr(data + start, '{', end - start); // A world file may open with a comment.
    json_t *root = brace ? json_loadb((const char *)brace, (size_t)(data + end - brace), 0, NULL) : NULL;
    if (!root)
        return 0;

    change_value(root, state);
    char *text = json_dumps(root, JSON_COMPACT | JSON_REAL_PRECISION(12));
    size_t length = text ? strlen(text) : most_size;
    size_t new_size = size - (end - start) + length;
    if (text && new_size <= most_size) {
        memmove(data + start + length, data + end, size - end);
        memcpy(data + start, text, length); // NOLINT(bugprone-not-null-terminated-result): the data is no string.
    }
    json_decref(root);
    free(text);
    return new_size <= most_size ? new_size : 0;
}

// Its length is kept, and with it every offset.
static size_t change_binary(uint8_t *data, size_t start, size_t size)
{
    if (start < size)
        LLVMFuzzerMutate(data + start, size - start, size - start);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most_size, unsigned seed)
{
    uint64_t state = seed;
    uint32_t choice = random_below(&state, 10);
    uint32_t words[GLB_JSON_AT / 4] = {0};
    if (size >= sizeof words)
        memcpy(words, data, sizeof words);
    bool is_glb = memcmp(words, "glTF", 4) == 0 && words[3] <= size - GLB_JSON_AT;
    size_t start = is_glb ? GLB_JSON_AT : 0;
    size_t end = is_glb ? start + words[3] : size;
    if (is_glb && choice >= 7)
        return change_binary(data, end + 8, size);

    size_t new_size = choice > 0 ? change_json(data, start, end, size, most_size, &state) : 0;
    if (new_size == 0)
        return LLVMFuzzerMutate(data, size, most_size);

    if (is_glb) {
        words[2] = (uint32_t)new_size;
        words[3] += (uint32_t)(new_size - size);
        memcpy(data, words, sizeof words);
    }
    return new_size;
}
