// Arenas: many allocations, freed together. A zeroed arena is empty and valid. One thread at a time.
#pragma once

#include <stddef.h>

typedef struct arena {
    struct arena_block *newest;
} arena;

// Zeroed and aligned to 16 bytes. NULL when memory runs out or the size overflows; never NULL for a count of 0.
void *arena_allocate(arena *memory, size_t count, size_t item_size);
#define ARENA_NEW(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

char *arena_copy_text(arena *memory, const char *text);

// Forgets every allocation, and keeps the newest block for those to come.
void arena_reset(arena *memory);
void arena_free(arena *memory);
