// Arenas: a chain of blocks, each filled from its start.
#include "base/arena.h"

#include "base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK_BYTES = 16 << 10,
    LARGEST_SHARED_BLOCK_BYTES = 4 << 20,
};

typedef struct arena_block {
    struct arena_block *older;
    size_t used, size;
    alignas(16) char bytes[];
} arena_block;

void *arena_allocate(arena *memory, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / 2 / item_size)
        return NULL;

    size_t size = (count * item_size + 15) & ~(size_t)15;
    arena_block *block = memory->newest;
    if (!block || size > block->size - block->used) {
        size_t block_size = block ? block->size * 2 : FIRST_BLOCK_BYTES;
        if (block_size > LARGEST_SHARED_BLOCK_BYTES)
            block_size = LARGEST_SHARED_BLOCK_BYTES;
        if (block_size < size)
            block_size = size;

        block = memory_zeroed(1, sizeof *block + block_size);
        if (!block)
            return NULL;
        block->older = memory->newest;
        block->size = block_size;
        memory->newest = block;
    }

    block->used += size;
    return block->bytes + block->used - size;
}

char *arena_copy_text(arena *memory, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = arena_allocate(memory, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void arena_reset(arena *memory)
{
    arena_block *kept = memory->newest;
    if (!kept)
        return;

    arena_free(&(arena){kept->older});
    memset(kept->bytes, 0, kept->used);
    kept->older = NULL;
    kept->used = 0;
}

void arena_free(arena *memory)
{
    while (memory->newest) {
        arena_block *block = memory->newest;
        memory->newest = block->older;
        memory_free(block);
    }
}
