// Memory and bindless slots for transient resources. Images whose lives do not overlap share memory.
#include "graph/internal.h"

enum {
    MOST_BITMAPS_IN_A_HOME = 64 // Views that keep changing size would otherwise gather bitmaps without end.
};

bool storage_take_slots(graph *frame, uint32_t count, uint32_t *first)
{
    flight *current = frame->flight;
    for (uint32_t i = 0; i < current->slots.count; i++) {
        slot_run *run = &current->slots.items[i];
        if (!run->taken && run->count == count) {
            run->taken = true;
            *first = run->first;
            return true;
        }
    }

    if (!gpu_slots_reserve(frame->device, count, first))
        return graph_fail_from_device(frame);
    if (!ARRAY_PUSH(current->slots, (slot_run){*first, count, true}))
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
    return true;
}

static bool is_vacant(const graph *frame, const image_home *home, uint32_t stretch)
{
    return home->last_frame != frame->number || home->busy_until < stretch;
}

// A vacant home that already has such a bitmap: the only path that a steady frame takes.
static image_home *find_furnished_home(graph *frame, graph_resource *image, uint32_t stretch)
{
    for (uint32_t i = 0; i < frame->homes.count; i++) {
        image_home *home = &frame->homes.items[i];
        for (uint32_t j = 0; is_vacant(frame, home, stretch) && j < home->bitmaps.count; j++) {
            if (gpu_bitmap_fits(home->bitmaps.items[j], &image->desc)) {
                image->bitmap = home->bitmaps.items[j];
                return home;
            }
        }
    }
    return NULL;
}

static image_home *furnish_home(graph *frame, graph_resource *image, uint32_t stretch)
{
    // The smallest vacant one that is big enough; but a small image must not keep a huge home alive.
    uint64_t size = gpu_bitmap_bytes(frame->device, &image->desc);
    image_home *home = NULL;
    for (uint32_t i = 0; i < frame->homes.count; i++) {
        image_home *other = &frame->homes.items[i];
        bool suits =
            other->memory.size >= size && (other->memory.size <= 4 * size || other->last_frame == frame->number);
        if (suits && is_vacant(frame, other, stretch) && other->bitmaps.count < MOST_BITMAPS_IN_A_HOME &&
            (!home || other->memory.size < home->memory.size))
            home = other;
    }

    if (!home) {
        if (!ARRAY_PUSH(frame->homes, (image_home){0}))
            return NULL;
        home = &frame->homes.items[frame->homes.count - 1];
        if (!gpu_buffer_create(frame->device, GPU_MEMORY_BITMAPS, size, &home->memory))
            return NULL;
    }

    if (!ARRAY_RESERVE(home->bitmaps, home->bitmaps.count + 1))
        return NULL;
    image->bitmap = gpu_bitmap_place(frame->device, &image->desc, image->name, &home->memory);
    if (!image->bitmap)
        return NULL;
    home->bitmaps.items[home->bitmaps.count++] = image->bitmap;
    return home;
}

bool storage_place_images(graph *frame)
{
    for (graph_pass *pass = frame->first_pass; pass; pass = pass->next) {
        for (resource_use *use = pass->uses; use; use = use->next) {
            graph_resource *image = use->resource;
            if (!image->is_transient || image->bitmap)
                continue;

            image_home *home = find_furnished_home(frame, image, pass->stretch);
            if (!home)
                home = furnish_home(frame, image, pass->stretch);
            if (!home)
                return graph_fail_from_device(frame);

            home->last_frame = frame->number;
            home->busy_until = image->last_stretch;
            gpu_slots_point(frame->device, image->slot, image->bitmap);
        }
    }
    return true;
}

void storage_trim(graph *frame, uint64_t unused_before_frame)
{
    for (uint32_t i = frame->homes.count; i-- > 0;) {
        image_home *home = &frame->homes.items[i];
        if (home->last_frame >= unused_before_frame)
            continue;

        for (uint32_t j = 0; j < home->bitmaps.count; j++)
            gpu_bitmap_destroy(frame->device, home->bitmaps.items[j]);
        ARRAY_FREE(home->bitmaps);
        gpu_buffer_destroy(frame->device, &home->memory);
        ARRAY_SWAP_REMOVE(frame->homes, i);
    }

    for (uint32_t i = frame->buffers.count; i-- > 0;) {
        if (frame->buffers.items[i].last_frame < unused_before_frame) {
            gpu_buffer_destroy(frame->device, &frame->buffers.items[i].buffer);
            ARRAY_SWAP_REMOVE(frame->buffers, i);
        }
    }
}
