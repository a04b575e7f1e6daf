// A frame's life: begun, submitted, in flight, and finished with its timings.
#include "graph/internal.h"

#include <stdio.h>
#include <string.h>

enum {
    FRAMES_KEPT_UNUSED = 64 // Transient memory that no frame has used for this long is freed.
};

graph *graph_create(gpu *device, bool poison)
{
    graph *frame = memory_zeroed(1, sizeof *frame);
    if (frame) {
        frame->device = device;
        frame->poison = poison;
        frame->lost_pass.frame = frame;
    }
    return frame;
}

static void chunk_destroy(gpu *device, constant_chunk *chunk)
{
    gpu_buffer_destroy(device, &chunk->upload);
    gpu_buffer_destroy(device, &chunk->device);
    gpu_buffer_destroy(device, &chunk->readback);
}

void graph_destroy(graph *frame)
{
    if (!frame)
        return;

    for (flight *each = frame->flights; each < frame->flights + GPU_FRAMES_IN_FLIGHT; each++) {
        for (uint32_t i = 0; i < each->constants.count; i++)
            chunk_destroy(frame->device, &each->constants.items[i]);
        ARRAY_FREE(each->constants);
        ARRAY_FREE(each->watches);
        ARRAY_FREE(each->slots);
        ARRAY_FREE(each->timings);
    }
    storage_trim(frame, UINT64_MAX);
    ARRAY_FREE(frame->homes);
    ARRAY_FREE(frame->buffers);
    ARRAY_FREE(frame->finished_passes);
    arena_free(&frame->memory);
    memory_free(frame);
}

gpu *graph_device(const graph *frame)
{
    return frame->device;
}

void graph_fail(graph *frame, ql_status status, const char *format, ...)
{
    if (frame->error.status != QL_OK)
        return;

    va_list arguments;
    va_start(arguments, format);
    fail_with_list(&frame->error, status, format, arguments);
    va_end(arguments);
}

bool graph_fail_from_device(graph *frame)
{
    ql_error cause = {QL_ERROR_MEMORY, "out of memory"};
    gpu_check(frame->device, &cause);
    graph_fail(frame, cause.status, "%s", cause.message);
    return false;
}

void *graph_scratch(graph *frame, size_t count, size_t item_size)
{
    void *memory = arena_allocate(&frame->memory, count, item_size);
    if (!memory)
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
    return memory;
}

// Adds up the timings that share a name.
static void add_timing(graph *frame, const timed_pass *timed, double gpu_ms)
{
    ql_pass_stats named = {0};
    snprintf(named.name, sizeof named.name, "%s.%s", timed->section, timed->name);
    uint32_t index = 0;
    while (index < frame->finished_passes.count && strcmp(frame->finished_passes.items[index].name, named.name) != 0)
        index++;
    if (index < frame->finished_passes.count || ARRAY_PUSH(frame->finished_passes, named))
        frame->finished_passes.items[index].gpu_ms += gpu_ms;
}

static void gather_timings(graph *frame, const flight *done)
{
    double times_ms[GPU_MAX_TIMESTAMPS];
    float weights[GPU_MAX_TIMESTAMPS] = {0};
    frame->finished_passes.count = 0;
    if (!gpu_frame_times(frame->device, (uint32_t)(done - frame->flights), done->stamp_count + 1, times_ms))
        return;

    const timed_pass *end = done->timings.items + done->timings.count;
    for (const timed_pass *each = done->timings.items; each != end; each++)
        weights[each->stamp] += each->weight;
    for (const timed_pass *each = done->timings.items; each != end; each++)
        add_timing(frame, each,
                   (times_ms[each->stamp + 1] - times_ms[each->stamp]) * each->weight / weights[each->stamp]);

    frame->finished.gpu_ms = times_ms[done->stamp_count];
    frame->finished.pass_count = frame->finished_passes.count;
    frame->finished.passes = frame->finished_passes.items;
}

static bool land(graph *frame, flight *done)
{
    uint64_t ticket = done->ticket;
    done->ticket = 0;
    if (!ticket || !gpu_wait(frame->device, ticket))
        return !ticket;

    // A frame with nothing to draw, as when the window is minimised, leaves the last drawn frame's figures standing.
    if (done->stats.commands == 0)
        return true;

    frame->finished = done->stats;
    gather_timings(frame, done);
    for (const watch *each = done->watches.items; each != done->watches.items + done->watches.count; each++)
        each->function(each->context, each->contents, &frame->finished);
    return true;
}

static void reset_flight(graph *frame, flight *reused)
{
    // Chunks that the flight's last frame left empty are let go.
    for (uint32_t i = reused->constants.count; i-- > 0;) {
        constant_chunk *chunk = &reused->constants.items[i];
        bool was_used = chunk->used > 0;
        chunk->used = chunk->watched_start = chunk->watched_end = 0;
        if (!was_used) {
            chunk_destroy(frame->device, chunk);
            ARRAY_SWAP_REMOVE(reused->constants, i);
        }
    }
    for (uint32_t i = 0; i < reused->slots.count; i++)
        reused->slots.items[i].taken = false;
    reused->watches.count = 0;
    reused->timings.count = reused->stamp_count = 0;
    reused->stats = (ql_stats){.complete = true};
}

void graph_begin(graph *frame, bool patient)
{
    frame->error.status = QL_OK;
    frame->flight = &frame->flights[++frame->number % GPU_FRAMES_IN_FLIGHT];
    if (!land(frame, frame->flight))
        graph_fail_from_device(frame);

    frame->began_ms = system_clock_ms();
    frame->patient = patient;
    frame->resources = NULL;
    frame->first_pass = frame->last_pass = NULL;
    frame->section = "update";
    graph_allow_overlap(frame, false);
    arena_reset(&frame->memory);
    reset_flight(frame, frame->flight);
    if (frame->number > FRAMES_KEPT_UNUSED)
        storage_trim(frame, frame->number - FRAMES_KEPT_UNUSED);
}

static bool wait_for_pipelines(graph *frame)
{
    for (graph_pass *pass = frame->first_pass; pass; pass = pass->next)
        if (pass->pipeline && !gpu_pipeline_wait(frame->device, pass->pipeline))
            return false;
    return true;
}

static bool submit(graph *frame, ql_error *error)
{
    flight *current = frame->flight;

    // The device's fault is taken even where the frame has its own, or it would fail the next frame too.
    gpu_check(frame->device, frame->error.status == QL_OK ? &frame->error : NULL);
    schedule_passes(frame);
    if (frame->error.status != QL_OK || !storage_place_images(frame))
        return error_forward(&frame->error, error);

    if (wait_for_pipelines(frame) && gpu_frame_begin(frame->device, (uint32_t)(current - frame->flights))) {
        record_frame(frame);
        current->ticket = gpu_frame_submit(frame->device);
    }
    current->stats.cpu_ms = system_clock_ms() - frame->began_ms;
    current->stats.gpu_memory_mb = (double)gpu_bytes_in_use(frame->device) / (1 << 20);
    return gpu_check(frame->device, error);
}

bool graph_submit(graph *frame, ql_error *error)
{
    bool submitted = submit(frame, error);
    frame->failures += !submitted;
    if (!submitted)
        gpu_order_uploads(frame->device); // The next frame uploads the same tables again.
    return submitted;
}

uint32_t graph_failures(const graph *frame)
{
    return frame->failures;
}

bool graph_wait(graph *frame, ql_error *error)
{
    for (uint64_t i = 1; i <= GPU_FRAMES_IN_FLIGHT; i++)
        land(frame, &frame->flights[(frame->number + i) % GPU_FRAMES_IN_FLIGHT]);
    return gpu_check(frame->device, error);
}

ql_stats graph_stats(const graph *frame)
{
    return frame->finished;
}
