// Data URIs (RFC 2397) and relative references (RFC 3986).
#include "asset/gltf/reference.h"

#include "base/watch.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

bool gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

// A percent sign that starts no escape stands for itself. `decoded` is as long as `text`. Returns its length.
static size_t decode_percents(const char *text, char *decoded)
{
    size_t length = 0;
    while (*text) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            decoded[length++] = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 3;
        } else {
            decoded[length++] = *text++;
        }
    }
    decoded[length] = '\0';
    return length;
}

// In place. Padding and white space are passed over.
static bool decode_base64(uint8_t *bytes, size_t *size)
{
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t value_plus_one[256] = {['-'] = 63, ['_'] = 64};
    for (uint8_t i = 0; i < 64; i++)
        value_plus_one[(uint8_t)alphabet[i]] = i + 1;

    uint32_t bits = 0;
    uint32_t bit_count = 0;
    size_t length = 0;
    for (size_t i = 0; i < *size; i++) {
        uint32_t value = value_plus_one[bytes[i]];
        if (value == 0 && (bytes[i] == '=' || isspace(bytes[i])))
            continue;
        if (value == 0)
            return false;

        bits = bits << 6u | (value - 1);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[length++] = (uint8_t)(bits >> bit_count);
        }
    }
    *size = length;
    return true;
}

static bool read_data_uri(gltf_reader *reader, const char *uri, byte_span *bytes, ql_error *error)
{
    const char *comma = strchr(uri, ',');
    if (!comma)
        return fail(error, QL_ERROR_FORMAT, "the data URI has no comma");

    uint8_t *data = ARENA_NEW(&reader->scratch, uint8_t, strlen(comma));
    if (!data)
        return fail_memory(error);

    *bytes = (byte_span){data, decode_percents(comma + 1, (char *)data)};
    bool base64 = comma - uri >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    return !base64 || decode_base64(data, &bytes->size) ||
           fail(error, QL_ERROR_FORMAT, "the data URI is not valid base64");
}

// Leaves `error` alone if there is just no such file.
static bool find(const gltf_reader *reader, const char *name, char found[PATH_BYTES], ql_error *error)
{
    const ql_files *hooks = &reader->tools->files;
    char joined[PATH_BYTES];
    if (!path_check_reach(hooks, reader->path, name, error) || !path_beside(hooks, reader->path, name, joined))
        return false;

    watch_add(reader->options.watch, joined);
    if (!hooks->read)
        return path_resolve(joined, found);
    memcpy(found, joined, strlen(joined) + 1);
    return hooks->size(hooks->user, found) >= 0;
}

static bool resolve(const gltf_reader *reader, const char *uri, char found[PATH_BYTES], ql_error *error)
{
    ql_error cause;
    fail(&cause, QL_ERROR_FILE, "%.300s: no such file", uri);
    if (strlen(uri) >= PATH_BYTES || strstr(uri, "%00"))
        return error_forward(&cause, error);

    // Some exporters do not escape names, so one with a percent sign is also tried as it stands.
    char name[PATH_BYTES];
    decode_percents(uri, name);
    return find(reader, name, found, &cause) || find(reader, uri, found, &cause) || error_forward(&cause, error);
}

static bool read_once(gltf_reader *reader, const char *uri, byte_span *bytes, ql_error *error)
{
    char path[PATH_BYTES];
    if (!resolve(reader, uri, path, error))
        return false;

    uint32_t file = gltf_map_find(reader->file_from_path, path);
    if (file == GLTF_NONE) {
        file = reader->files.count;
        if (!ARRAY_RESERVE(reader->files, (size_t)file + 1))
            return fail_memory(error);
        if (!file_fetch(&reader->tools->files, path, GLTF_MAX_FILE_BYTES, &reader->files.items[file], error))
            return false;

        reader->files.count++;
        reader->bytes_read += reader->files.items[file].size;
        gltf_map_add(reader, &reader->file_from_path, path, file);
    }

    *bytes = (byte_span){reader->files.items[file].data, reader->files.items[file].size};
    return true;
}

uint64_t gltf_size_on_disk(const gltf_reader *reader, const char *uri)
{
    char path[PATH_BYTES];
    ql_error ignored;
    if (gltf_is_data_uri(uri) || reader->pack.directory || reader->tools->files.read ||
        !resolve(reader, uri, path, &ignored))
        return UINT64_MAX;

    path_status status = path_describe(path);
    return status.kind == PATH_FILE ? status.size : UINT64_MAX;
}

bool gltf_follow(gltf_reader *reader, const char *uri, byte_span *bytes, ql_error *error)
{
    if (gltf_is_data_uri(uri))
        return read_data_uri(reader, uri, bytes, error);
    if (!(reader->pack.directory ? pack_find(&reader->pack, uri, bytes, error)
                                 : read_once(reader, uri, bytes, error))) {
        // A damaged pack is refused whole, even where a placeholder could stand in.
        if (reader->pack.directory && error->status == QL_ERROR_FORMAT)
            GLTF_MALFORMED(reader, AT(NULL, NULL), "%s", error->message);
        return false;
    }

    if (reader->options.packer)
        pack_add_file(reader->options.packer, uri, *bytes);
    return check_not_lfs_pointer(*bytes, error) || fail_within(error, "%.300s", uri);
}
