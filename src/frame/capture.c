// Draws a still until it is complete, and brings it back to the CPU.
#include "frame/capture.h"

#include "frame/frame.h"
#include "frame/user_shaders.h"

#include <string.h>

enum {
    MOST_ATTEMPTS = 8 // An overflowing list hides how long the later ones must be, so each may need an attempt.
};

typedef struct capture {
    ql_renderer *renderer;
    view_batch batch;
    ql_aov aov;
    gpu_buffer pixels;
    uint64_t bytes_per_view;
    gpu_bitmap *sum;
} capture;

static const struct {
    uint32_t channels, stored_bytes;
} layouts[] = {
    [QL_AOV_DISPLAY] = {4, 4}, [QL_AOV_RADIANCE] = {3, 16}, [QL_AOV_DEPTH] = {1, 4},     [QL_AOV_NORMAL] = {3, 16},
    [QL_AOV_ALBEDO] = {3, 16}, [QL_AOV_ID] = {1, 4},        [QL_AOV_VELOCITY] = {2, 16},
};

uint32_t capture_channels(ql_aov aov)
{
    return layouts[aov].channels;
}

static bool copy_picture(const uint8_t *stored, uint2 size, ql_aov aov, ql_picture *picture, ql_error *error)
{
    size_t pixels = (size_t)size.x * size.y;
    uint32_t channels = layouts[aov].channels;
    void *memory = memory_allocate(pixels * (aov == QL_AOV_DISPLAY ? 4 : channels * sizeof(float)));
    if (!memory)
        return fail_memory(error);

    *picture = (ql_picture){
        aov, size.x, size.y, channels, aov == QL_AOV_DISPLAY ? memory : NULL, aov == QL_AOV_DISPLAY ? NULL : memory};
    if (layouts[aov].stored_bytes == 4) {
        memcpy(memory, stored, pixels * 4);
        return true;
    }

    const float4 *texels = (const float4 *)stored;
    for (size_t i = 0; i < pixels; i++)
        for (uint32_t channel = 0; channel < channels; channel++)
            picture->values[i * channels + channel] =
                texels[i].raw[channel] / (aov == QL_AOV_RADIANCE ? texels[i].w : 1);
    return true;
}

static void set_metered(view_batch batch, bool is_metered)
{
    for (uint32_t i = 0; i < batch.count; i++)
        batch.views[i]->is_metered = is_metered;
}

static bool draw_sample(capture *job, uint32_t number, bool is_last, ql_error *error)
{
    graph *frame = job->renderer->frame;
    bool is_lit = job->aov <= QL_AOV_RADIANCE;
    if (is_lit)
        set_metered(job->batch, number > 0);

    graph_begin(frame, true);
    world_frame world = {0};
    batch_frame prepared;
    frame_update_world(frame, job->batch.views[0]->world, is_lit, &world);
    graph_image result =
        frame_draw_batch(frame, &world, job->batch, &(still_sample){true, job->aov, number, &job->sum}, &prepared);

    if (is_last && job->aov != QL_AOV_DISPLAY)
        graph_read_back(frame, result, &job->pixels);
    for (uint32_t i = 0; is_last && job->aov == QL_AOV_DISPLAY && prepared.shapes && i < job->batch.count; i++) {
        gpu_buffer part = gpu_buffer_slice(&job->pixels, i * job->bytes_per_view, job->bytes_per_view);
        graph_read_back(frame, prepared.pictures[i], &part);
    }
    return graph_submit(frame, error);
}

// Stops early, with `*is_complete` false, at a sample that lost something.
static bool attempt(capture *job, bool *is_complete, ql_error *error)
{
    graph *frame = job->renderer->frame;
    uint32_t samples = job->aov <= QL_AOV_RADIANCE ? job->batch.views[0]->settings.still.samples : 1;
    *is_complete = true;
    for (uint32_t number = 0; number < samples && *is_complete; number++) {
        if (!draw_sample(job, number, number + 1 == samples, error) || !graph_wait(frame, error))
            return false;
        *is_complete = graph_stats(frame).complete;
    }
    return true;
}

static bool draw_until_complete(capture *job, ql_error *error)
{
    for (uint32_t i = 0; i < MOST_ATTEMPTS; i++) {
        bool is_complete;
        if (!attempt(job, &is_complete, error))
            return false;
        if (is_complete)
            return true;
    }
    return fail(error, QL_ERROR_LIMIT, "more than %u clusters or large triangles are in view at once",
                VISIBILITY_SLOTS / 2);
}

static bool capture_batch(view_batch batch, ql_aov aov, ql_error *error)
{
    ql_view *first = batch.views[0];
    capture job = {first->world->renderer, batch, aov,
                   .bytes_per_view = (uint64_t)first->size.x * first->size.y * layouts[aov].stored_bytes};
    gpu *device = job.renderer->device;
    scene_tighten_bounds(&first->world->contents);

    gpu_buffer_create(device, GPU_MEMORY_READBACK, job.bytes_per_view * batch.count, &job.pixels);
    bool done = gpu_check(device, error) && graph_wait(job.renderer->frame, error) && draw_until_complete(&job, error);
    for (uint32_t i = 0; done && i < batch.count; i++) {
        done = copy_picture(job.pixels.mapped + i * job.bytes_per_view, first->size, aov,
                            batch.views[i]->wanted_picture, error);
        view_end_still(batch.views[i], aov <= QL_AOV_RADIANCE);
        batch.views[i]->shown = (graph_image){0};
        if (aov == QL_AOV_DISPLAY)
            batch.views[i]->picture_size = first->size;
    }
    if (aov <= QL_AOV_RADIANCE)
        set_metered(batch, done && aov == QL_AOV_DISPLAY);

    gpu_buffer_destroy(device, &job.pixels);
    gpu_bitmap_destroy(device, job.sum);
    return done;
}

bool capture_stills(ql_view *const *views, uint32_t count, ql_aov aov, ql_picture *pictures, ql_error *error)
{
    user_shaders_update(views[0]->world->renderer, true);
    loader_finish_all(views[0]->world->renderer);
    ql_view **sorted = memory_zeroed(count, sizeof(ql_view *));
    bool done = sorted ? frame_prepare(views[0]->world->renderer, views, count, error) : fail_memory(error);
    for (uint32_t i = 0; done && i < count; i++) {
        sorted[i] = views[i];
        done =
            !views[i]->wanted_picture || fail(error, QL_ERROR_ARGUMENT, "ql_views_capture: view %u is listed twice", i);
        views[i]->wanted_picture = &pictures[i];
    }

    for (uint32_t first = 0; done && first < count;) {
        view_batch batch = views_take_batch(sorted + first, count - first);
        done = capture_batch(batch, aov, error);
        first += batch.count;
    }

    for (uint32_t i = 0; i < count; i++) {
        ql_world *world = views[i]->world;
        views[i]->wanted_picture = NULL;
        if (aov == QL_AOV_DISPLAY) {
            overlay_empty(&views[i]->overlay.list, &world->renderer->assets);
            lines_expire(&world->lines, world->contents.time_s);
        }
    }
    memory_free(sorted);
    return done;
}

bool read_start(ql_view *view, pending_read *read, ql_error *error)
{
    gpu *device = view->world->renderer->device;
    *read = (pending_read){.size = view->picture_size};
    if (gpu_buffer_create(device, GPU_MEMORY_READBACK, (uint64_t)read->size.x * read->size.y * 4, &read->pixels))
        read->ticket = gpu_read_picture(device, view->picture, &read->pixels);
    if (gpu_check(device, error))
        return true;

    gpu_buffer_destroy(device, &read->pixels);
    return false;
}

bool read_finish(gpu *device, pending_read *read, ql_picture *picture, ql_error *error)
{
    gpu_wait(device, read->ticket);
    bool done =
        gpu_check(device, error) && copy_picture(read->pixels.mapped, read->size, QL_AOV_DISPLAY, picture, error);
    gpu_buffer_destroy(device, &read->pixels);
    return done;
}
