// Disposable files that save work. A missing, damaged or unwritable one is never an error.
//
// Any number of threads and processes may share a folder: an entry appears whole or not at all, and one that is deleted
// while it is read stays readable.
#pragma once

#include "base/system.h"

#include <pthread.h>
#include <xxhash.h>

typedef XXH128_hash_t cache_key;

// A key that stands for `key` followed by these bytes.
cache_key cache_key_add(cache_key key, const void *data, size_t size);

typedef struct cache {
    char folder[PATH_BYTES]; // Empty: no cache is kept.
    uint64_t limit_bytes;

    pthread_mutex_t lock;
    uint64_t unchecked_room; // What may be written before the folder is measured again.
} cache;

// `folder` and `limit_mb` are as in ql_renderer_desc. A limit that is given is applied at once.
void cache_open(cache *store, const char *folder, uint32_t limit_mb);
void cache_close(cache *store);

static inline bool cache_is_on(const cache *store)
{
    return store && store->folder[0];
}

// An entry that is being read or written. The same calls do both, so that a format is described once.
typedef struct cache_stream cache_stream;
typedef void (*cache_format)(cache_stream *stream, void *context);

// What is read is unchecked until cache_load returns. After a fault, reads give zeros.
void cache_pass(cache_stream *stream, void *data, size_t size);

// Writes `array` and returns it; or returns a new one from memory_allocate, which is NULL after a fault.
void *cache_pass_array(cache_stream *stream, void *array, size_t size);

// False unless the entry is there and whole. Either way, the caller frees what `format` was given.
// A kind is lower-case letters and hyphens.
bool cache_load(cache *store, const char *kind, cache_key key, cache_format format, void *context);
void cache_save(cache *store, const char *kind, cache_key key, cache_format format, void *context);

// The same for plain bytes. The caller frees `contents->data`.
bool cache_read(cache *store, const char *kind, uint64_t key, byte_buffer *contents);
void cache_write(cache *store, const char *kind, uint64_t key, const void *data, size_t size);

// An entry that is kept elsewhere. The first is as cache_load; the second returns the entry's size, or 0 on failure.
bool cache_entry_decode(const uint8_t *bytes, size_t size, cache_format format, void *context);
uint64_t cache_entry_append(FILE *file, cache_format format, void *context);
