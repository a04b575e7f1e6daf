// The files that a fuzzed reader sees. No name that it is given reaches the disk.
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct served_file {
    const char *ending, *path;
    const uint8_t *data;
    size_t size;
} served_file;

static served_file input;
static served_file fixtures[] = {
    {"heights.png", QIANLI_ROOT "/tests/gpu/heights.png"},
    {".png", QIANLI_ROOT "/tests/gpu/version-1/tile.png"},
    {".gltf", QIANLI_ROOT "/tests/gpu/version-1/sign.gltf"},
    {".cube", QIANLI_ROOT "/tests/fuzz/grade.cube"},
    {0},
};

static const served_file *find(const char *path)
{
    if (strncmp(path, "input", strlen("input")) == 0)
        return &input;

    for (const served_file *file = fixtures; file->ending; file++)
        if (strlen(path) >= strlen(file->ending) && strcmp(strchr(path, 0) - strlen(file->ending), file->ending) == 0)
            return file;
    return NULL;
}

static int64_t measure(__attribute__((unused)) void *user, const char *path)
{
    const served_file *file = find(path);
    return file ? (int64_t)file->size : -1;
}

static bool copy(__attribute__((unused)) void *user, const char *path, void *bytes, size_t size)
{
    const served_file *file = find(path);
    return file && size == file->size && (size == 0 || memcpy(bytes, file->data, size));
}

ql_files fuzz_files(void)
{
    static uint8_t contents[sizeof fixtures / sizeof *fixtures][1 << 14];
    for (served_file *fixture = fixtures; fixture->ending && !fixture->data; fixture++) {
        FILE *file = fopen(fixture->path, "rb");
        if (!file)
            abort();
        fixture->data = contents[fixture - fixtures];
        fixture->size = fread(contents[fixture - fixtures], 1, sizeof *contents, file);
        fclose(file);
    }
    return (ql_files){NULL, measure, copy};
}

void fuzz_offer(const uint8_t *data, size_t size)
{
    input = (served_file){.data = data, .size = size};
}

void fuzz_check_refusal(const ql_error *error)
{
    bool is_clear = error->status != QL_OK && error->status != QL_ERROR_MEMORY && strstr(error->message, "input");
    for (const char *letter = error->message; *letter; letter++)
        is_clear &= (unsigned char)*letter >= ' ' && *letter != 0x7f;
    if (!is_clear) {
        fprintf(stderr, "A poor refusal, of status %d: %s\n", error->status, error->message);
        abort();
    }
}
