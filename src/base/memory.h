// All that the library allocates goes through these, which are the C library's unless the host has set its own.
#pragma once

#include <stddef.h>

void *memory_allocate(size_t size);
void *memory_zeroed(size_t count, size_t item_size);
void *memory_resize(void *memory, size_t size);
char *memory_copy_text(const char *text);
void memory_free(void *memory);

// Makes what another library got from malloc one of ours. It is freed if that fails. Accepts NULL.
void *memory_take_over(void *foreign, size_t size);
