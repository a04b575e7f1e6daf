// Keeps the cache's folder within its limit. An entry's modification time is its last use. There is no index to lock
// or to go stale: the folder is listed again each time that this process has written a share of the limit.
#include "base/cache_folder.h"

#include "base/array.h"
#include "base/maths.h"

#include <inttypes.h>
#include <string.h>

#define ENTRY_ENDING ".qlcache"

enum {
    DEFAULT_LIMIT_MB = 4096,
    KEY_DIGITS = 32,
    NAME_BYTES = 128,
    SHARES = 16,        // Of the limit. One is freed by each eviction, and at most one is written unchecked.
    ABANDONED_S = 3600, // A draft that has not grown for this long has lost its writer.
};

typedef struct listed_entry {
    char name[NAME_BYTES];
    uint64_t size;
    double age_s;
} listed_entry;

typedef struct listing {
    const cache *store;
    ARRAY(listed_entry) entries;
    uint64_t total_bytes;
} listing;

bool cache_entry_path(const cache *store, const char *kind, cache_key key, char path[PATH_BYTES])
{
    return cache_is_on(store) && snprintf(path, PATH_BYTES, "%s/%s.%016" PRIx64 "%016" PRIx64 ENTRY_ENDING,
                                          store->folder, kind, key.high64, key.low64) < PATH_BYTES;
}

// What follows an entry's name at the start of `name`; NULL if there is none. The folder may hold anything else too.
static const char *skip_entry_name(const char *name)
{
    const char *dot = name + strspn(name, "abcdefghijklmnopqrstuvwxyz-");
    if (dot == name || *dot != '.' || strspn(dot + 1, "0123456789abcdef") != KEY_DIGITS)
        return NULL;

    const char *ending = dot + 1 + KEY_DIGITS;
    return strncmp(ending, ENTRY_ENDING, strlen(ENTRY_ENDING)) == 0 ? ending + strlen(ENTRY_ENDING) : NULL;
}

static void delete_entry(const cache *store, const char *name)
{
    char path[PATH_BYTES];
    if (snprintf(path, sizeof path, "%s/%s", store->folder, name) < PATH_BYTES)
        file_delete(path);
}

static void list_file(void *context, const char *name, uint64_t size, double age_s)
{
    listing *found = context;
    const char *rest = skip_entry_name(name);
    listed_entry entry = {.size = size, .age_s = age_s};
    if (!rest || snprintf(entry.name, NAME_BYTES, "%s", name) >= NAME_BYTES)
        return;

    if (!rest[0] && ARRAY_PUSH(found->entries, entry))
        found->total_bytes += size;
    if (is_draft_ending(rest) && age_s > ABANDONED_S)
        delete_entry(found->store, name);
}

static int compare_oldest_first(const void *first, const void *second)
{
    double difference_s = ((const listed_entry *)second)->age_s - ((const listed_entry *)first)->age_s;
    return (difference_s > 0) - (difference_s < 0);
}

static void trim(cache *store)
{
    listing found = {.store = store};
    folder_list(store->folder, list_file, &found);

    uint64_t share = store->limit_bytes / SHARES;
    if (found.entries.count > 0 && found.total_bytes > store->limit_bytes) {
        qsort(found.entries.items, found.entries.count, sizeof(listed_entry), compare_oldest_first);
        for (uint32_t i = 0; found.total_bytes > store->limit_bytes - share; i++) {
            delete_entry(store, found.entries.items[i].name);
            found.total_bytes -= found.entries.items[i].size;
        }
    }
    store->unchecked_room = MIN(store->limit_bytes - found.total_bytes, share);
    ARRAY_FREE(found.entries);
}

void cache_count_written(cache *store, uint64_t size)
{
    pthread_mutex_lock(&store->lock);
    if (size > store->unchecked_room)
        trim(store);
    else
        store->unchecked_room -= size;
    pthread_mutex_unlock(&store->lock);
}

void cache_open(cache *store, const char *folder, uint32_t limit_mb)
{
    *store = (cache){.limit_bytes = (uint64_t)(limit_mb ? limit_mb : DEFAULT_LIMIT_MB) << 20U};
    pthread_mutex_init(&store->lock, NULL);
    if (folder ? snprintf(store->folder, PATH_BYTES, "%s", folder) >= PATH_BYTES : !system_cache_folder(store->folder))
        store->folder[0] = '\0';
    if (limit_mb && cache_is_on(store))
        trim(store);
}

void cache_close(cache *store)
{
    pthread_mutex_destroy(&store->lock);
}
