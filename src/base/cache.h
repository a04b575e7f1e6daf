// Disposable files that save work. A missing, damaged or unwritable one is never an error.
#pragma once

#include "base/system.h"

// An empty folder name keeps no cache.
typedef struct cache {
    char folder[PATH_BYTES];
} cache;

// False unless the entry is there and whole. The caller frees `contents->data`.
bool cache_read(const cache *store, const char *kind, uint64_t key, byte_buffer *contents);
void cache_write(const cache *store, const char *kind, uint64_t key, const void *data, size_t size);
