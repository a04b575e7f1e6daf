// A cache entry is its data, followed by a hash of its key and that data.
//
// Entries are not compressed: clusters and texture blocks are packed already, and reading them straight into place is
// faster than inflating them. Nor are they synced, since the hash finds one that a power cut has left short.
#include "base/cache_folder.h"

#include <stdlib.h>
#include <string.h>

struct cache_stream {
    FILE *file;
    const uint8_t *bytes; // What is read, where there is no file.
    bool is_reading, has_failed;
    uint64_t room;      // Bytes left in the file, or under the cache's limit.
    cache_key checksum; // Of the key and all that has passed.
};

cache_key cache_key_add(cache_key key, const void *data, size_t size)
{
    const cache_key both[2] = {key, XXH3_128bits(data, size)};
    return XXH3_128bits(both, sizeof both);
}

static bool transfer(cache_stream *stream, void *data, size_t size)
{
    if (!stream->bytes)
        return (stream->is_reading ? fread(data, 1, size, stream->file) : fwrite(data, 1, size, stream->file)) == size;

    memcpy(data, stream->bytes, size);
    stream->bytes += size;
    return true;
}

void cache_pass(cache_stream *stream, void *data, size_t size)
{
    if (size == 0)
        return;

    stream->has_failed = stream->has_failed || size > stream->room || !transfer(stream, data, size);
    if (!stream->has_failed) {
        stream->room -= size;
        stream->checksum = cache_key_add(stream->checksum, data, size);
    } else if (stream->is_reading) {
        memset(data, 0, size);
    }
}

void *cache_pass_array(cache_stream *stream, void *array, size_t size)
{
    if (stream->is_reading) {
        array = stream->has_failed || size > stream->room ? NULL : memory_allocate(size + 1);
        stream->has_failed = !array;
        if (array)
            system_expect_scattered_use(array, size);
    }
    if (array)
        cache_pass(stream, array, size);
    return array;
}

static bool pass_entry(cache_stream *stream, cache_format format, void *context)
{
    format(stream, context);
    cache_key computed = stream->checksum;
    cache_key stored = computed;
    cache_pass(stream, &stored, sizeof stored);
    return !stream->has_failed && XXH128_isEqual(stored, computed);
}

bool cache_entry_decode(const uint8_t *bytes, size_t size, cache_format format, void *context)
{
    cache_stream stream = {.bytes = bytes, .is_reading = true, .room = size};
    return bytes && pass_entry(&stream, format, context) && stream.room == 0;
}

uint64_t cache_entry_append(FILE *file, cache_format format, void *context)
{
    cache_stream stream = {.file = file, .room = UINT64_MAX};
    return pass_entry(&stream, format, context) ? UINT64_MAX - stream.room : 0;
}

bool cache_load(cache *store, const char *kind, cache_key key, cache_format format, void *context)
{
    char path[PATH_BYTES];
    cache_stream stream = {.is_reading = true, .checksum = key};
    if (cache_entry_path(store, kind, key, path))
        stream.file = file_open_and_touch(path, &stream.room);
    if (!stream.file)
        return false;

    bool is_whole = pass_entry(&stream, format, context) && stream.room == 0;
    fclose(stream.file);
    return is_whole;
}

void cache_save(cache *store, const char *kind, cache_key key, cache_format format, void *context)
{
    char path[PATH_BYTES];
    file_draft draft;
    // Only the user may read it, since it holds copies of their models.
    if (!cache_entry_path(store, kind, key, path) || !folder_make(store->folder, 0700) ||
        !draft_begin(&draft, path, 0600))
        return;

    // An entry that would push out nearly everything else is not worth keeping.
    const uint64_t largest = store->limit_bytes - store->limit_bytes / 8;
    cache_stream stream = {.file = draft.file, .room = largest, .checksum = key};
    if (draft_end(&draft, pass_entry(&stream, format, context)))
        cache_count_written(store, largest - stream.room);
}

static void pass_bytes(cache_stream *stream, void *context)
{
    byte_buffer *bytes = context;
    cache_pass(stream, &bytes->size, sizeof bytes->size);
    bytes->data = cache_pass_array(stream, bytes->data, bytes->size);
}

bool cache_read(cache *store, const char *kind, uint64_t key, byte_buffer *contents)
{
    *contents = (byte_buffer){0};
    if (cache_load(store, kind, (cache_key){.low64 = key}, pass_bytes, contents))
        return true;

    memory_free(contents->data);
    *contents = (byte_buffer){0};
    return false;
}

void cache_write(cache *store, const char *kind, uint64_t key, const void *data, size_t size)
{
    cache_save(store, kind, (cache_key){.low64 = key}, pass_bytes, &(byte_buffer){(uint8_t *)data, size});
}
