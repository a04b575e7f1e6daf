// A file's state is its kind, size and time of change. Its contents are never read.
#include "base/watch.h"

#include "base/system.h"

#include <xxhash.h>

static uint64_t state_of(const char *path, uint32_t index)
{
    path_status status = path_describe(path);
    const uint64_t facts[] = {index, status.kind, status.size, status.modified};
    return XXH3_64bits(facts, sizeof facts);
}

void watch_add(file_watch *watch, const char *path)
{
    const char *copy = watch ? arena_copy_text(&watch->memory, path) : NULL;
    if (copy && ARRAY_PUSH(watch->paths, copy))
        watch->when_read += state_of(path, watch->paths.count - 1);
}

bool watch_look(file_watch *watch, bool last_look)
{
    uint64_t before = watch->when_seen;
    watch->when_seen = 0;
    for (uint32_t i = 0; i < watch->paths.count; i++)
        watch->when_seen += state_of(watch->paths.items[i], i);
    return watch->when_seen != watch->when_read && (last_look || watch->when_seen == before) &&
           path_describe(watch->paths.items[0]).kind != PATH_ABSENT;
}

void watch_free(file_watch *watch)
{
    ARRAY_FREE(watch->paths);
    arena_free(&watch->memory);
    *watch = (file_watch){0};
}
