// The host's allocator is the library's only global state: pictures and descriptions outlive any renderer that could
// hold it.
#include "base/memory.h"

#include "base/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static ql_allocator host;
static atomic_bool is_in_use;

bool ql_set_allocator(const ql_allocator *allocator, ql_error *error)
{
    if (!allocator || !allocator->resize || !allocator->release)
        return fail(error, QL_ERROR_ARGUMENT, "ql_set_allocator: an allocator needs both `resize` and `release`");
    if (is_in_use)
        return fail(error, QL_ERROR_ARGUMENT,
                    "ql_set_allocator: Qianli has allocated already; make this the first call");

    host = *allocator;
    return true;
}

static void begin_use(void)
{
    if (!atomic_load_explicit(&is_in_use, memory_order_relaxed))
        is_in_use = true;
}

void *memory_resize(void *memory, size_t size)
{
    begin_use();
    size += size == 0;
    return host.resize ? host.resize(host.user, memory, size) : realloc(memory, size);
}

void *memory_allocate(size_t size)
{
    return memory_resize(NULL, size);
}

// calloc need not touch fresh pages.
void *memory_zeroed(size_t count, size_t item_size)
{
    begin_use();
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        return NULL;
    if (!host.resize)
        return calloc(size + (size == 0), 1);

    void *memory = memory_allocate(size);
    return memory ? memset(memory, 0, size) : NULL;
}

char *memory_copy_text(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = memory_allocate(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void memory_free(void *memory)
{
    if (!host.release)
        free(memory);
    else if (memory)
        host.release(host.user, memory);
}

void *memory_take_over(void *foreign, size_t size)
{
    begin_use();
    if (!host.resize || !foreign)
        return foreign;

    void *own = memory_allocate(size);
    if (own)
        memcpy(own, foreign, size);
    free(foreign);
    return own;
}
