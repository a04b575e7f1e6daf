// An array that lives on the CPU and on the GPU. A frame uploads only the rows that changed.
#pragma once

#include "base/array.h"
#include "graph/graph.h"

// Set `row_size`, a multiple of 8, and zero the rest.
typedef struct table {
    size_t row_size;
    char *rows;
    uint32_t count, capacity;
    ARRAY(bool) is_changed;
    ARRAY(uint32_t) changed;
    gpu_buffer buffer;
    uint32_t failures; // The graph's, at the last upload.
} table;

// Makes the table at least this long. New rows are zero. False when memory runs out.
bool table_extend(table *rows, uint32_t count);

static inline const void *table_row(const table *rows, uint32_t index)
{
    return rows->rows + index * rows->row_size;
}

static inline void *table_edit(table *rows, uint32_t index)
{
    if (!rows->is_changed.items[index]) {
        rows->is_changed.items[index] = true;
        rows->changed.items[rows->changed.count++] = index; // table_extend made room.
    }
    return rows->rows + index * rows->row_size;
}

static inline void table_prefetch(const table *rows, uint32_t index)
{
    __builtin_prefetch(table_row(rows, index));
    __builtin_prefetch((const char *)table_row(rows, index + 1) - 1);
    __builtin_prefetch(&rows->is_changed.items[index]);
}

// Returns the GPU copy's address. Passes that read it declare a read of `uploads`, which stands for every table.
gpu_address table_upload(table *rows, graph *frame, graph_buffer uploads);
void table_free(table *rows, gpu *device);
