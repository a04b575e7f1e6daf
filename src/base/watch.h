// Notices that files have changed, by their sizes and times.
#pragma once

#include "base/arena.h"
#include "base/array.h"

enum {
    WATCH_EVERY_MS = 200
};

// A zeroed one is empty.
typedef struct file_watch {
    ARRAY(const char *) paths;
    arena memory;
    uint64_t when_read, when_seen; // Sums of hashes of the files' states.
} file_watch;

// Call it just before the file is read. The file may be absent, and `watch` may be NULL.
void watch_add(file_watch *watch, const char *path);

// Whether a file has changed since it was added. Unless this is the `last_look`, none may have changed since the one
// before, so that a file which is still being written is left alone. While the first file is gone, it is taken to be in
// the middle of being saved.
bool watch_look(file_watch *watch, bool last_look);

void watch_free(file_watch *watch);
