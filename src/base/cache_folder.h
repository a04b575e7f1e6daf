// The cache's folder: how entries are named, and which must go.
#pragma once

#include "base/cache.h"

// False if no cache is kept.
bool cache_entry_path(const cache *store, const char *kind, cache_key key, char path[PATH_BYTES]);

// Counts an entry that was just written, and deletes the least recently used ones if the folder is past its limit.
void cache_count_written(cache *store, uint64_t size);
