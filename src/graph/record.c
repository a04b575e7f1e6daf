// Turns the passes into commands, with a barrier only where one pass depends on another.
#include "graph/internal.h"

#include <stdio.h>
#include <string.h>

#define QUIET_NAN_BITS 0x7FC00000U

typedef struct recorder {
    graph *frame;
    gpu *device;
    uint32_t stretch; // Counts the runs of passes between barriers, from 1.
} recorder;

static bool conflicts(const recorder *state, const resource_use *use)
{
    for (access_kind earlier = 0; earlier < ACCESS_KINDS; earlier++)
        if (use->resource->accessed_in[earlier] == state->stretch && (earlier != use->kind || earlier == ACCESS_WRITE))
            return true;
    return false;
}

static bool is_untouched(const graph_resource *resource)
{
    return !resource->accessed_in[ACCESS_READ] && !resource->accessed_in[ACCESS_WRITE] &&
           !resource->accessed_in[ACCESS_COMBINE];
}

static void begin_lives(const recorder *state, gpu_bitmap *const *bitmaps, uint32_t count)
{
    gpu_record_discard(state->device, bitmaps, count);
    for (uint32_t i = 0; state->frame->poison && i < count; i++)
        gpu_record_clear(state->device, bitmaps[i], QUIET_NAN_BITS);
}

static void synchronise(recorder *state, const graph_pass *pass)
{
    gpu_bitmap *born[32] = {0}; // Transient images that start their lives here, a handful at a time.
    uint32_t born_count = 0;
    bool must_wait = false;
    for (const resource_use *use = pass->uses; use; use = use->next) {
        graph_resource *resource = use->resource;
        must_wait |= conflicts(state, use);
        if (!resource->is_transient || !is_untouched(resource) || resource->desc.kind == GPU_BITMAP_ATTACHMENT)
            continue;

        if (born_count == COUNT_OF(born)) {
            begin_lives(state, born, born_count);
            born_count = 0;
        }
        born[born_count++] = resource->bitmap;
    }

    begin_lives(state, born, born_count);
    if (born_count > 0 ? state->frame->poison : must_wait)
        gpu_record_barrier(state->device);

    state->stretch += must_wait || born_count > 0;
    for (const resource_use *use = pass->uses; use; use = use->next)
        use->resource->accessed_in[use->kind] = state->stretch;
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

// Starts a timing. When there are no timestamps left, the last timing takes in the rest of the frame.
static void begin_timing(graph *frame, const char *section, const char *name)
{
    ql_pass_stats timing = {0};
    snprintf(timing.name, sizeof timing.name, "%s.%s", section, name);
    gpu_record_label(frame->device, timing.name);

    uint32_t index = frame->flight->timings.count;
    if (index + 1 < GPU_MAX_TIMESTAMPS && ARRAY_PUSH(frame->flight->timings, timing))
        gpu_record_timestamp(frame->device, index);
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

void record_frame(graph *frame)
{
    begin_timing(frame, "update", "constants");
    copy_constants(frame, false);

    recorder state = {frame, frame->device, 1};
    const graph_pass *previous = NULL;
    for (const graph_pass *pass = frame->first_pass; pass; previous = pass, pass = pass->next) {
        if (!previous || previous->section != pass->section || previous->name != pass->name)
            begin_timing(frame, pass->section, pass->name);
        synchronise(&state, pass);
        record_pass(frame->device, pass, previous);
        frame->flight->stats.commands += pass->pipeline != NULL;
    }

    copy_constants(frame, true);
    gpu_record_timestamp(frame->device, frame->flight->timings.count);
}
