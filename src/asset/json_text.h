// JSON as text, in the library's own memory.
#pragma once

#include "base/memory.h"

#include <jansson.h>

// The caller frees it. NULL on failure.
static inline char *json_text(const json_t *value, size_t style)
{
    size_t size = json_dumpb(value, NULL, 0, style);
    char *text = size > 0 ? memory_zeroed(size + 1, 1) : NULL;
    if (text)
        json_dumpb(value, text, size, style);
    return text;
}
