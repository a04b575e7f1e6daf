// Naming images and buffers.
#include "graph/internal.h"

#include <stdio.h>
#include <string.h>

enum {
    CONSTANT_CHUNK_BYTES = 256 << 10,
    CONSTANT_ALIGNMENT = 64,
};

static graph_resource *add_resource(graph *frame, graph_resource description)
{
    graph_resource *resource = graph_scratch(frame, 1, sizeof *resource);
    if (resource) {
        *resource = description;
        resource->older = frame->resources;
        frame->resources = resource;
    }
    return resource;
}

graph_image graph_image_create(graph *frame, const char *name, gpu_bitmap_desc desc)
{
    graph_resource image = {.name = name, .is_image = true, .is_transient = true, .desc = desc};
    storage_take_slots(frame, MAX(desc.mips, 1), &image.slot);
    return (graph_image){add_resource(frame, image)};
}

graph_image graph_image_like(graph *frame, const char *name, graph_image model)
{
    return graph_image_create(frame, name, graph_describe(model));
}

graph_image graph_history(graph *frame, const char *name, gpu_bitmap_desc desc, gpu_bitmap **history, bool *fresh)
{
    bool fits = *history && gpu_bitmap_fits(*history, &desc);
    if (fresh)
        *fresh = !fits;

    if (!fits) {
        gpu_bitmap_destroy(frame->device, *history);
        *history = gpu_bitmap_create(frame->device, &desc, name);
        if (!*history) {
            graph_fail_from_device(frame);
            return (graph_image){0};
        }
    }
    graph_resource image = {
        .name = name, .is_image = true, .desc = desc, .bitmap = *history, .slot = gpu_bitmap_slot(*history)};
    return (graph_image){add_resource(frame, image)};
}

graph_image graph_find_image(const graph *frame, const char *name, char *names, size_t names_size)
{
    names[0] = '\0';
    for (graph_resource *resource = frame->resources; resource; resource = resource->older) {
        if (resource->is_image && strcmp(resource->name, name) == 0)
            return (graph_image){resource};

        size_t length = strlen(names);
        if (resource->is_image && !strstr(names, resource->name))
            snprintf(names + length, names_size - length, "%s%s", length ? ", " : "", resource->name);
    }
    return (graph_image){0};
}

gpu_bitmap_desc graph_describe(graph_image image)
{
    return image.resource ? image.resource->desc : (gpu_bitmap_desc){0};
}

uint3 graph_size(graph_image image)
{
    return graph_describe(image).size;
}

uint32_t graph_slot(graph_image image)
{
    return image.resource ? image.resource->slot : 0;
}

graph_buffer graph_buffer_create(graph *frame, const char *name, uint64_t size)
{
    uint32_t index = 0;
    while (index < frame->buffers.count && strcmp(frame->buffers.items[index].name, name) != 0)
        index++;
    if (index == frame->buffers.count && !ARRAY_PUSH(frame->buffers, (named_buffer){.name = name})) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return (graph_buffer){0};
    }

    named_buffer *named = &frame->buffers.items[index];
    if (!named->buffer.block || named->buffer.size < size) {
        gpu_buffer_destroy(frame->device, &named->buffer);
        named->last_frame = 0;
        if (!gpu_buffer_create(frame->device, GPU_MEMORY_DEVICE, size, &named->buffer))
            graph_fail_from_device(frame);
    }

    // One resource for all of them, so that each waits for the last one's passes.
    if (named->last_frame != frame->number)
        named->resource = add_resource(frame, (graph_resource){.name = name, .buffer = named->buffer});
    named->last_frame = frame->number;
    return (graph_buffer){named->resource};
}

static constant_chunk *chunk_with_room(graph *frame, uint64_t size)
{
    flight *current = frame->flight;
    for (uint32_t i = 0; i < current->constants.count; i++)
        if (current->constants.items[i].used + size <= current->constants.items[i].upload.size)
            return &current->constants.items[i];

    if (!ARRAY_PUSH(current->constants, (constant_chunk){0})) {
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
        return NULL;
    }

    constant_chunk *chunk = &current->constants.items[current->constants.count - 1];
    size = MAX(size + size / 2, CONSTANT_CHUNK_BYTES);
    if (gpu_buffer_create(frame->device, GPU_MEMORY_DEVICE, size, &chunk->device) &&
        gpu_buffer_create(frame->device, GPU_MEMORY_READBACK, size, &chunk->readback) &&
        gpu_buffer_create(frame->device, GPU_MEMORY_UPLOAD, size, &chunk->upload))
        return chunk;

    graph_fail_from_device(frame);
    return NULL;
}

static graph_buffer add_small_buffer(graph *frame, uint64_t size, void **mapped)
{
    constant_chunk *chunk = chunk_with_room(frame, MAX(size, 1));
    *mapped = chunk ? chunk->upload.mapped + chunk->used : NULL;
    if (!chunk)
        return (graph_buffer){0};

    graph_resource buffer = {.buffer = gpu_buffer_slice(&chunk->device, chunk->used, size),
                             .watched = gpu_buffer_slice(&chunk->readback, chunk->used, size)};
    chunk->used += align_up(size, CONSTANT_ALIGNMENT);
    return (graph_buffer){add_resource(frame, buffer)};
}

graph_buffer graph_buffer_with(graph *frame, const void *data, uint64_t size)
{
    void *mapped;
    graph_buffer buffer = add_small_buffer(frame, size, &mapped);
    if (mapped && data)
        memcpy(mapped, data, size);
    else if (mapped)
        memset(mapped, 0, size);
    return buffer;
}

gpu_address graph_constants_mapped(graph *frame, uint64_t size, void **mapped)
{
    return graph_address(add_small_buffer(frame, size, mapped));
}

gpu_address graph_constants(graph *frame, const void *data, uint64_t size)
{
    return graph_address(graph_buffer_with(frame, data, size));
}

graph_buffer graph_buffer_import(graph *frame, const gpu_buffer *buffer)
{
    return (graph_buffer){add_resource(frame, (graph_resource){.buffer = *buffer})};
}

gpu_address graph_address(graph_buffer buffer)
{
    return buffer.resource ? buffer.resource->buffer.address : 0;
}

void graph_watch(graph *frame, graph_buffer buffer, graph_watcher function, void *context)
{
    if (!buffer.resource)
        return;

    flight *current = frame->flight;
    const gpu_buffer *watched = &buffer.resource->watched;
    if (!ARRAY_PUSH(current->watches, (watch){function, context, watched->mapped}))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");

    for (uint32_t i = 0; i < current->constants.count; i++) {
        constant_chunk *chunk = &current->constants.items[i];
        uint64_t start = watched->offset - chunk->readback.offset;
        if (watched->block == chunk->readback.block && start < chunk->readback.size) {
            chunk->watched_start = chunk->watched_end ? MIN(chunk->watched_start, start) : start;
            chunk->watched_end = MAX(chunk->watched_end, start + watched->size);
        }
    }
}
