// Keeps a table's GPU copy up to date.
#include "scene/table.h"

#include "scene/table_shared.h"

#include <string.h>

extern const gpu_shader shader_scatter;

enum {
    PREFETCHED_ROWS = 16,
    MOST_SCATTERED_BYTES = 64 << 20 // Keeps the dispatch within one row of groups.
};

bool table_extend(table *rows, uint32_t count)
{
    if ((count > rows->capacity && !array_grow((void *)&rows->rows, &rows->capacity, count, rows->row_size)) ||
        !ARRAY_RESERVE(rows->is_changed, count) || !ARRAY_RESERVE(rows->changed, count))
        return false;

    while (rows->count < count)
        table_edit(rows, rows->count++);
    return true;
}

// Into a new buffer, since the copy comes before the frame's passes, and one of those may want the old rows.
static void upload_whole(table *rows, graph *frame)
{
    gpu *device = graph_device(frame);
    gpu_buffer_destroy(device, &rows->buffer);
    if (rows->count > 0 && gpu_buffer_create(device, GPU_MEMORY_DEVICE, rows->capacity * rows->row_size, &rows->buffer))
        gpu_upload(device, &rows->buffer, 0, rows->rows, rows->count * rows->row_size);
}

static void scatter_changed(table *rows, graph *frame, graph_buffer uploads)
{
    uint32_t count = rows->changed.count;
    void *mapped;
    gpu_address values = graph_constants_mapped(frame, count * rows->row_size, &mapped);
    const uint32_t *changed = rows->changed.items;
    for (uint32_t first = 0, end = 0; mapped && first < count; first = end) {
        for (end = first + 1; end < count && changed[end] == changed[end - 1] + 1;)
            end++;
        table_prefetch(rows, changed[MIN(end + PREFETCHED_ROWS, count - 1)]);
        memcpy((char *)mapped + first * rows->row_size, table_row(rows, changed[first]),
               (end - first) * rows->row_size);
    }

    uint32_t pairs_per_row = (uint32_t)(rows->row_size / sizeof(uint2));
    graph_pass *pass = graph_compute(frame, &shader_scatter);
    graph_combine_buffer(pass, uploads);
    GRAPH_DISPATCH(pass, ((uint3){count * pairs_per_row, 1, 1}), scatter_params,
                   .rows = graph_constants(frame, changed, count * sizeof(uint32_t)), .values = values,
                   .table = rows->buffer.address, .pairs_per_row = pairs_per_row, .pair_count = count * pairs_per_row);
}

gpu_address table_upload(table *rows, graph *frame, graph_buffer uploads)
{
    uint32_t changed = rows->changed.count;
    bool is_lost = rows->buffer.size < rows->count * rows->row_size || rows->failures != graph_failures(frame);
    if (is_lost || changed * rows->row_size > MOST_SCATTERED_BYTES)
        upload_whole(rows, frame);
    else if (changed > 0)
        scatter_changed(rows, frame, uploads);

    for (uint32_t i = 0; i < changed; i++)
        rows->is_changed.items[rows->changed.items[i]] = false;
    rows->changed.count = 0;
    rows->failures = graph_failures(frame);
    return rows->buffer.address;
}

void table_free(table *rows, gpu *device)
{
    memory_free(rows->rows);
    ARRAY_FREE(rows->is_changed);
    ARRAY_FREE(rows->changed);
    gpu_buffer_destroy(device, &rows->buffer);
}
