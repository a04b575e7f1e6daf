// The host's own entries in the cache, of qianli/renderer.h.
#include "api/checks.h"

#include <string.h>

static const char kind[] = "host";

static bool is_usable(const ql_renderer *renderer, const ql_cache_entry *entry)
{
    return renderer && entry && entry->key && entry->data;
}

static uint64_t key_of(const ql_cache_entry *entry)
{
    return XXH3_64bits_withSeed(entry->key, entry->key_size, entry->size);
}

bool ql_cache_read(ql_renderer *renderer, const ql_cache_entry *entry)
{
    byte_buffer found = {0};
    bool is_there = is_usable(renderer, entry) && cache_read(&renderer->store, kind, key_of(entry), &found) &&
                    found.size == entry->size;
    if (is_there && found.size > 0)
        memcpy(entry->data, found.data, found.size);
    memory_free(found.data);
    return is_there;
}

void ql_cache_write(ql_renderer *renderer, const ql_cache_entry *entry)
{
    if (is_usable(renderer, entry))
        cache_write(&renderer->store, kind, key_of(entry), entry->data, entry->size);
}
