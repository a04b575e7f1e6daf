// Looks into a cache's folder from outside.
#pragma once

#include "base/cache.h"
#include "support.h"

typedef struct folder_files {
    const char *folder;
    const char *paths[1024];
    uint32_t count;
    uint64_t bytes;
} folder_files;

// A cache in an empty folder of this name. It lasts until the program ends.
cache *test_cache(const char *name, uint32_t limit_mb);

const folder_files *list_files(const cache *store);
void set_age(const char *path, double age_s);
bool file_exists(const char *path);
