// Notices that files have changed, by their sizes and times.
#pragma once

#include "base/arena.h"
#include "base/array.h"

// A zeroed one is empty.
typedef struct file_watch {
    ARRAY(const char *) paths;
    arena memory;
    uint64_t when_read, when_seen; // Sums of hashes of the files' states.
} file_watch;

// Call it just before the file is read. The file may be absent, and `watch` may be NULL.
void watch_add(file_watch *watch, const char *path);

// Whether a file has changed since it was added, and none since the last look; so that one which is still being written
// is left alone.
bool watch_look(file_watch *watch);

void watch_free(file_watch *watch);
