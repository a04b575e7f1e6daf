// Reads Adobe's Cube LUT format 1.0, and DaVinci Resolve's form of it, which may put curves before a cube.
#include "features/film/lut.h"

#include "base/maths.h"
#include "base/pool.h"
#include "base/system.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_FILE_BYTES = 256 << 20,
    MOST_CURVE_ENTRIES = 65536,
    MOST_CUBE_SIDE = 129,
};

static const char blanks[] = " \t";

typedef struct lut_reader {
    lut table;
    ARRAY(float4) entries;
    ql_error *error;
} lut_reader;

static bool read_numbers(char *text, float *numbers, uint32_t count, ql_error *error)
{
    bool is_read = true;
    for (uint32_t i = 0; i < count && is_read; i++) {
        const char *start = text;
        numbers[i] = (float)system_read_number(start, &text);
        is_read = text != start && isfinite(numbers[i]) && strchr(blanks, *text);
    }
    return (is_read && !text[strspn(text, blanks)]) ||
           fail(error, QL_ERROR_FORMAT, "expected %u number%s, with decimal points and spaces between", count,
                count > 1 ? "s" : "");
}

static bool read_size(char *text, gpu_lut *part, uint32_t most, ql_error *error)
{
    float size;
    if (!read_numbers(text, &size, 1, error))
        return false;
    if (size < 2 || size > (float)most || size != floorf(size))
        return fail(error, QL_ERROR_FORMAT, "the size must be a whole number from 2 to %u", most);
    part->size = (uint32_t)size;
    return true;
}

static bool read_range(char *text, gpu_lut *part, ql_error *error)
{
    float range[2] = {0};
    bool is_read = read_numbers(text, range, 2, error);
    part->low = glms_vec3_broadcast(range[0]);
    part->high = glms_vec3_broadcast(range[1]);
    return is_read;
}

static bool read_domain(char *text, float3 *of_curves, float3 *of_cube, ql_error *error)
{
    bool is_read = read_numbers(text, of_curves->raw, 3, error);
    *of_cube = *of_curves;
    return is_read;
}

// Other keywords, such as TITLE, say nothing of the colours.
static bool read_keyword(lut *table, char *line, ql_error *error)
{
    char *rest = line + strcspn(line, blanks);
    if (*rest)
        *rest++ = '\0';

    if (strcasecmp(line, "LUT_1D_SIZE") == 0)
        return read_size(rest, &table->curves, MOST_CURVE_ENTRIES, error);
    if (strcasecmp(line, "LUT_3D_SIZE") == 0)
        return read_size(rest, &table->cube, MOST_CUBE_SIDE, error);
    if (strcasecmp(line, "LUT_1D_INPUT_RANGE") == 0)
        return read_range(rest, &table->curves, error);
    if (strcasecmp(line, "LUT_3D_INPUT_RANGE") == 0)
        return read_range(rest, &table->cube, error);
    if (strcasecmp(line, "DOMAIN_MIN") == 0)
        return read_domain(rest, &table->curves.low, &table->cube.low, error);
    if (strcasecmp(line, "DOMAIN_MAX") == 0)
        return read_domain(rest, &table->curves.high, &table->cube.high, error);
    return true;
}

static bool read_line(lut_reader *reader, char *line)
{
    line += strspn(line, blanks);
    line[strcspn(line, "#\x1a")] = '\0'; // A comment, or DOS's end of file.
    if (!*line)
        return true;
    if (isalpha((unsigned char)*line))
        return read_keyword(&reader->table, line, reader->error);

    float4 entry = {0};
    return read_numbers(line, entry.raw, 3, reader->error) &&
           (ARRAY_PUSH(reader->entries, entry) || fail_memory(reader->error));
}

static bool has_domain(const gpu_lut *part)
{
    return glms_vec3_min(glms_vec3_sub(part->high, part->low)) > 0;
}

static bool check_table(const lut_reader *reader)
{
    const lut *table = &reader->table;
    uint32_t expected = table->curves.size + table->cube.size * table->cube.size * table->cube.size;
    if (expected == 0)
        return fail(reader->error, QL_ERROR_FORMAT, "it has no LUT_3D_SIZE or LUT_1D_SIZE, so it is not a .cube table");
    if (reader->entries.count != expected)
        return fail(reader->error, QL_ERROR_FORMAT, "its size calls for %u colours, but it has %u", expected,
                    reader->entries.count);
    return (has_domain(&table->curves) && has_domain(&table->cube)) ||
           fail(reader->error, QL_ERROR_FORMAT, "its domain's maximum is not above its minimum");
}

static bool read_text(lut_reader *reader, const byte_buffer *file)
{
    if (memchr(file->data, 0, file->size))
        return fail(reader->error, QL_ERROR_FORMAT, "it is binary or UTF-16: save the .cube table as UTF-8 text");
    char *text = (char *)file->data;
    bool is_read = true;
    char *line = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (uint32_t number = 1; is_read && *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        is_read = read_line(reader, line) || fail_within(reader->error, "line %u", number);
        line = next;
    }
    return is_read && check_table(reader);
}

static bool upload(lut_reader *reader, gpu *device)
{
    lut *table = &reader->table;
    uint64_t bytes = reader->entries.count * sizeof(float4);
    if (!gpu_buffer_create(device, GPU_MEMORY_DEVICE, bytes, &table->entries) ||
        !gpu_upload(device, &table->entries, 0, reader->entries.items, bytes))
        return gpu_check(device, reader->error) && fail_memory(reader->error);

    table->curves.entries = table->entries.address;
    table->cube.entries = table->entries.address + table->curves.size * sizeof(float4);
    return true;
}

static void lut_free(lut *table, gpu *device)
{
    memory_free(table->path);
    gpu_buffer_destroy(device, &table->entries);
}

bool lut_load(lut_shelf *shelf, const char *path, const ql_files *files, gpu *device, ql_error *error)
{
    byte_buffer file = {0};
    if (!path[0] || !file_fetch(files, path, MOST_FILE_BYTES, &file, error))
        return !path[0];

    lut_reader reader = {{memory_copy_text(path), .curves.high = GLMS_VEC3_ONE, .cube.high = GLMS_VEC3_ONE},
                         .error = error};
    const lut *earlier = lut_find(shelf, path);
    uint32_t index = earlier ? (uint32_t)(earlier - shelf->items) : NO_INDEX;
    bool is_loaded = read_text(&reader, &file) && upload(&reader, device) &&
                     ((reader.table.path && ARRAY_PUSH(*shelf, reader.table)) || fail_memory(error));
    memory_free(file.data);
    ARRAY_FREE(reader.entries);
    if (!is_loaded) {
        lut_free(&reader.table, device);
        return fail_within(error, "%s", path);
    }

    if (index != NO_INDEX) {
        lut_free(&shelf->items[index], device);
        ARRAY_SWAP_REMOVE(*shelf, index);
    }
    return true;
}

const lut *lut_find(const lut_shelf *shelf, const char *path)
{
    for (uint32_t i = 0; i < shelf->count; i++)
        if (strcmp(shelf->items[i].path, path) == 0)
            return &shelf->items[i];
    return NULL;
}

void lut_shelf_free(lut_shelf *shelf, gpu *device)
{
    for (uint32_t i = 0; i < shelf->count; i++)
        lut_free(&shelf->items[i], device);
    ARRAY_FREE(*shelf);
}
