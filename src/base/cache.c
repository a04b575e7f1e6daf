// A cache entry is its data followed by a hash of that data.
#include "base/cache.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static bool entry_path(const cache *store, const char *kind, uint64_t key, char path[PATH_BYTES])
{
    return store->folder[0] && snprintf(path, PATH_BYTES, "%s/%s-%016" PRIx64, store->folder, kind, key) < PATH_BYTES;
}

bool cache_read(const cache *store, const char *kind, uint64_t key, byte_buffer *contents)
{
    char path[PATH_BYTES];
    *contents = (byte_buffer){0};
    if (!entry_path(store, kind, key, path) || !file_read(path, UINT32_MAX, contents, NULL))
        return false;

    uint64_t hash;
    if (contents->size >= sizeof hash) {
        contents->size -= sizeof hash;
        memcpy(&hash, contents->data + contents->size, sizeof hash);
        if (hash == XXH3_64bits_withSeed(contents->data, contents->size, key))
            return true;
    }
    free(contents->data);
    *contents = (byte_buffer){0};
    return false;
}

void cache_write(const cache *store, const char *kind, uint64_t key, const void *data, size_t size)
{
    char path[PATH_BYTES];
    if (!entry_path(store, kind, key, path) || !folder_make(store->folder))
        return;

    uint64_t hash = XXH3_64bits_withSeed(data, size, key);
    uint8_t *entry = malloc(size + sizeof hash);
    if (!entry)
        return;

    memcpy(entry, data, size);
    memcpy(entry + size, &hash, sizeof hash);
    file_write(path, entry, size + sizeof hash, NULL);
    free(entry);
}
