// Turns the scheduled passes into commands, with a barrier between stretches.
#include "graph/internal.h"

#define QUIET_NAN_BITS 0x7FC00000U

static void begin_lives(const graph *frame, gpu_bitmap *const *bitmaps, uint32_t count)
{
    gpu_record_discard(frame->device, bitmaps, count);
    for (uint32_t i = 0; frame->poison && i < count; i++)
        gpu_record_clear(frame->device, bitmaps[i], QUIET_NAN_BITS);
}

// The barrier before the stretch that `first` leads, in which its transient images start their lives.
static void begin_stretch(const graph *frame, const graph_pass *first)
{
    gpu_bitmap *born[32] = {0}; // A handful at a time.
    uint32_t born_count = 0;
    for (const graph_pass *pass = first; pass && pass->stretch == first->stretch; pass = pass->next) {
        for (const resource_use *use = pass->uses; use; use = use->next) {
            if (use->is_birth && born_count == COUNT_OF(born)) {
                begin_lives(frame, born, born_count);
                born_count = 0;
            }
            if (use->is_birth)
                born[born_count++] = use->resource->bitmap;
        }
    }

    begin_lives(frame, born, born_count);
    if (born_count > 0 ? frame->poison : first->stretch > 1)
        gpu_record_barrier(frame->device);
}

static bool draws_to_same(const graph_pass *pass, const graph_pass *other)
{
    return pass && other && pass->kind == PASS_DRAW && other->kind == PASS_DRAW && pass->target == other->target;
}

static void record_draw(gpu *device, const graph_pass *pass, const graph_pass *previous)
{
    const gpu_bitmap *ids = pass->ids ? pass->ids->bitmap : NULL;
    if (!draws_to_same(pass, previous))
        gpu_record_drawing_begin(device, pass->target->bitmap, ids);
    gpu_record_draw_indirect(device, &pass->buffer);
    if (!draws_to_same(pass, pass->next))
        gpu_record_drawing_end(device, pass->target->bitmap, ids);
}

static void record_pass(gpu *device, const graph_pass *pass, const graph_pass *previous)
{
    if (pass->pipeline)
        gpu_record_bind(device, pass->pipeline, pass->parameters, pass->parameter_size);

    switch (pass->kind) {
    case PASS_DISPATCH:
        gpu_record_dispatch(device, pass->groups);
        break;
    case PASS_DISPATCH_INDIRECT:
        gpu_record_dispatch_indirect(device, &pass->buffer);
        break;
    case PASS_DRAW:
        record_draw(device, pass, previous);
        break;
    case PASS_PAINT:
        gpu_record_paint(device, pass->target->bitmap, pass->groups.x);
        break;
    case PASS_TO_TEXTURE:
        gpu_record_picture_to_texture(device, pass->target->bitmap, pass->texture);
        break;
    case PASS_CLEAR:
        gpu_record_fill(device, &pass->buffer, 0);
        break;
    case PASS_READ_BACK:
        gpu_record_read_bitmap(device, pass->target->bitmap, &pass->buffer);
        break;
    }
}

// When there are no timestamps left, the last one's passes take in the rest of the frame.
static void begin_timing(graph *frame, const char *section, const char *name, bool is_slow, bool shares_stamp)
{
    const float slow_weight = 20;
    flight *current = frame->flight;
    gpu_record_label(frame->device, section, name);
    if (current->stamp_count + 1 == GPU_MAX_TIMESTAMPS)
        return;

    timed_pass timing = {section, name, current->stamp_count - shares_stamp, is_slow ? slow_weight : 1};
    if (ARRAY_PUSH(current->timings, timing) && !shares_stamp)
        gpu_record_timestamp(frame->device, current->stamp_count++);
}

static bool is_mixed(const graph_pass *first)
{
    const graph_pass *pass = first;
    while (pass && pass->stretch == first->stretch && pass->strand == first->strand)
        pass = pass->next;
    return pass && pass->stretch == first->stretch;
}

static void copy_constants(graph *frame, bool back)
{
    if (back)
        gpu_record_barrier(frame->device);

    for (uint32_t i = 0; i < frame->flight->constants.count; i++) {
        const constant_chunk *chunk = &frame->flight->constants.items[i];
        uint64_t start = back ? chunk->watched_start : 0;
        uint64_t size = (back ? chunk->watched_end : chunk->used) - start;
        gpu_buffer from = gpu_buffer_slice(back ? &chunk->device : &chunk->upload, start, size);
        gpu_buffer to = gpu_buffer_slice(back ? &chunk->readback : &chunk->device, start, size);
        if (size > 0)
            gpu_record_copy(frame->device, &from, &to);
    }

    if (!back)
        gpu_record_barrier(frame->device);
}

// A timestamp would part the passes of a mixed stretch, except on the CPU driver, which runs them in turn anyway.
void record_frame(graph *frame)
{
    begin_timing(frame, "update", "constants", false, false);
    copy_constants(frame, false);

    bool runs_in_turn = gpu_info(frame->device)->kind == QL_DEVICE_CPU;
    bool shares = false;
    const graph_pass *previous = NULL;
    for (const graph_pass *pass = frame->first_pass; pass; previous = pass, pass = pass->next) {
        bool leads = !previous || previous->stretch != pass->stretch;
        bool shared = shares;
        shares = leads ? !runs_in_turn && is_mixed(pass) : shares;
        if (!previous || previous->section != pass->section || previous->name != pass->name ||
            (leads && (shared || shares)))
            begin_timing(frame, pass->section, pass->name, pass->is_slow,
                         shares && !leads && frame->flight->stamp_count > 0);
        if (leads)
            begin_stretch(frame, pass);
        record_pass(frame->device, pass, previous);
        frame->flight->stats.commands += pass->pipeline != NULL;
    }

    copy_constants(frame, true);
    gpu_record_timestamp(frame->device, frame->flight->stamp_count);
}
