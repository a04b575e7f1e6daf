// Draws a still until it is complete, and brings it back to the CPU.
#include "frame/capture.h"

#include "frame/user_shaders.h"

#include <string.h>

enum {
    COPYING_THREADS = 8, // Touching fresh memory takes longer than drawing a small view.
    MOST_ATTEMPTS = 8    // An overflowing list hides how long the later ones must be, so each may need an attempt.
};

typedef struct capture {
    ql_renderer *renderer;
    view_batch batch;
    aov_list aovs;
    gpu_buffer pixels[AOV_COUNT]; // Of those that are wanted, a view after a view.
    gpu_bitmap *sum, *white_sum;
} capture;

static const struct {
    uint32_t channels, stored_bytes;
} layouts[] = {
    [QL_AOV_DISPLAY] = {4, 4}, [QL_AOV_RADIANCE] = {3, 16}, [QL_AOV_DEPTH] = {1, 4},     [QL_AOV_NORMAL] = {3, 16},
    [QL_AOV_ALBEDO] = {3, 16}, [QL_AOV_ID] = {1, 4},        [QL_AOV_VELOCITY] = {2, 16},
};

uint32_t capture_channels(ql_aov aov, bool has_alpha)
{
    return layouts[aov].channels + (aov == QL_AOV_RADIANCE && has_alpha);
}

static uint64_t bytes_per_view(const capture *job, ql_aov aov)
{
    uint2 size = job->batch.views[0]->size;
    return (uint64_t)size.x * size.y * layouts[aov].stored_bytes;
}

static bool copy_picture(const uint8_t *stored, uint2 size, ql_aov aov, bool has_alpha, ql_picture *picture,
                         ql_error *error)
{
    size_t pixels = (size_t)size.x * size.y;
    uint32_t channels = capture_channels(aov, has_alpha);
    void *memory = memory_allocate(pixels * (aov == QL_AOV_DISPLAY ? 4 : channels * sizeof(float)));
    if (!memory)
        return fail_memory(error);

    *picture = (ql_picture){aov,
                            size.x,
                            size.y,
                            channels,
                            aov == QL_AOV_DISPLAY ? memory : NULL,
                            aov == QL_AOV_DISPLAY ? NULL : memory,
                            has_alpha};
    if (layouts[aov].stored_bytes == 4) {
        memcpy(memory, stored, pixels * 4);
        return true;
    }

    // A sum's fourth channel is its weight.
    const float4 *texels = (const float4 *)stored;
    for (size_t i = 0; i < pixels; i++)
        for (uint32_t channel = 0; channel < channels; channel++)
            picture->values[i * channels + channel] =
                texels[i].raw[channel] / (aov == QL_AOV_RADIANCE && !has_alpha ? texels[i].w : 1);
    return true;
}

static void set_metered(view_batch batch, bool is_metered)
{
    for (uint32_t i = 0; i < batch.count; i++)
        batch.views[i]->is_metered = is_metered;
}

static bool draw_sample(capture *job, const still_sample *sample, bool is_last, ql_error *error)
{
    graph *frame = job->renderer->frame;
    bool is_lit = sample->aov <= QL_AOV_RADIANCE;
    if (is_lit)
        set_metered(job->batch, sample->number > 0);

    graph_begin(frame, true);
    world_frame world = {0};
    batch_frame prepared;
    frame_update_world(frame, job->batch.views[0]->world, is_lit, &world);
    graph_image sum = frame_draw_batch(frame, &world, job->batch, sample, &prepared);

    if (is_last && sample->aov == QL_AOV_RADIANCE)
        graph_read_back(frame, sum, &job->pixels[QL_AOV_RADIANCE]);
    for (uint32_t i = 0; prepared.is_shown && i < job->batch.count; i++) {
        uint64_t bytes = bytes_per_view(job, QL_AOV_DISPLAY);
        gpu_buffer part = gpu_buffer_slice(&job->pixels[QL_AOV_DISPLAY], i * bytes, bytes);
        graph_read_back(frame, prepared.pictures[i], &part);
    }
    return graph_submit(frame, error);
}

// Stops early, with `*is_complete` false, at a sample that lost something.
static bool attempt(capture *job, still_sample sample, bool *is_complete, ql_error *error)
{
    graph *frame = job->renderer->frame;
    uint32_t samples = sample.aov <= QL_AOV_RADIANCE ? job->batch.views[0]->settings.still.samples : 1;
    *is_complete = true;
    for (; sample.number < samples && *is_complete; sample.number++) {
        if (!draw_sample(job, &sample, sample.number + 1 == samples, error) || !graph_wait(frame, error))
            return false;
        *is_complete = graph_stats(frame).complete;
    }
    return true;
}

// Any AOV of data stands for them all.
static bool draw_until_complete(capture *job, ql_aov aov, uint32_t matte_screen, ql_error *error)
{
    const still_sample first = {
        true,       aov, 0, matte_screen == MATTE_WHITE ? &job->white_sum : &job->sum, matte_screen, &job->white_sum,
        job->pixels};
    for (uint32_t i = 0; i < MOST_ATTEMPTS; i++) {
        bool is_complete;
        if (!attempt(job, first, &is_complete, error))
            return false;
        if (is_complete)
            return true;
    }
    return fail(error, QL_ERROR_LIMIT, "more than %u clusters or large triangles are in view at once",
                VISIBILITY_SLOTS / 2);
}

static bool draw_light(capture *job, ql_aov aov, ql_error *error)
{
    if (!job->pixels[aov].mapped)
        return true;

    bool done = job->batch.views[0]->settings.still.transparent ? draw_until_complete(job, aov, MATTE_WHITE, error) &&
                                                                      draw_until_complete(job, aov, MATTE_BLACK, error)
                                                                : draw_until_complete(job, aov, MATTE_NONE, error);
    set_metered(job->batch, done && aov == QL_AOV_DISPLAY);
    return done;
}

// A picture that there is no memory for stays empty.
static void copy_pictures(void *context, uint32_t share)
{
    const capture *job = context;
    for (uint32_t index = share; index < job->batch.count * job->aovs.count; index += COPYING_THREADS) {
        uint32_t member = index / job->aovs.count;
        const ql_view *view = job->batch.views[member];
        ql_aov aov = job->aovs.items[index % job->aovs.count];
        copy_picture(job->pixels[aov].mapped + member * bytes_per_view(job, aov), view->size, aov,
                     aov <= QL_AOV_RADIANCE && view->settings.still.transparent,
                     &view->wanted_picture[index % job->aovs.count], &(ql_error){0});
    }
}

static bool hand_over(ql_view *view, aov_list aovs, ql_error *error)
{
    bool is_lit = false;
    for (uint32_t i = 0; i < aovs.count; i++) {
        is_lit |= aovs.items[i] <= QL_AOV_RADIANCE;
        if (aovs.items[i] == QL_AOV_DISPLAY)
            view->picture_size = view->size;
        if (view->wanted_picture[i].width == 0)
            return fail_memory(error);
    }
    view_end_still(view, is_lit);
    view->shown = (graph_image){0};
    return true;
}

static bool capture_batch(view_batch batch, aov_list aovs, ql_error *error)
{
    capture job = {batch.views[0]->world->renderer, .batch = batch, aovs};
    gpu *device = job.renderer->device;
    scene_tighten_bounds(&batch.views[0]->world->contents);

    bool has_data = false;
    for (const ql_aov *aov = aovs.items; aov < aovs.items + aovs.count; aov++) {
        gpu_buffer_create(device, GPU_MEMORY_READBACK, bytes_per_view(&job, *aov) * batch.count, &job.pixels[*aov]);
        has_data |= *aov > QL_AOV_RADIANCE;
    }

    // The display picture is last, since its exposure is the one that the view keeps.
    bool done = gpu_check(device, error) && graph_wait(job.renderer->frame, error) &&
                (!has_data || draw_until_complete(&job, QL_AOV_DEPTH, MATTE_NONE, error)) &&
                draw_light(&job, QL_AOV_RADIANCE, error) && draw_light(&job, QL_AOV_DISPLAY, error);
    if (done)
        jobs_for(job.renderer->workers, MIN(batch.count * aovs.count, COPYING_THREADS), copy_pictures, &job);
    for (uint32_t i = 0; done && i < batch.count; i++)
        done = hand_over(batch.views[i], aovs, error);

    for (uint32_t aov = 0; aov < AOV_COUNT; aov++)
        gpu_buffer_destroy(device, &job.pixels[aov]);
    gpu_bitmap_destroy(device, job.sum);
    gpu_bitmap_destroy(device, job.white_sum);
    return done;
}

bool capture_stills(ql_view *const *views, uint32_t count, aov_list aovs, ql_picture *pictures, ql_error *error)
{
    user_shaders_update(views[0]->world->renderer, true);
    loader_finish_all(views[0]->world->renderer);
    ql_view **sorted = memory_zeroed(count, sizeof(ql_view *));
    bool done = sorted ? frame_prepare(views[0]->world->renderer, views, count, error) : fail_memory(error);
    for (uint32_t i = 0; done && i < count; i++) {
        sorted[i] = views[i];
        done =
            !views[i]->wanted_picture || fail(error, QL_ERROR_ARGUMENT, "ql_views_capture: view %u is listed twice", i);
        views[i]->wanted_picture = &pictures[(size_t)i * aovs.count];
    }

    for (uint32_t first = 0; done && first < count;) {
        view_batch batch = views_take_batch(sorted + first, count - first);
        done = capture_batch(batch, aovs, error);
        first += batch.count;
    }

    bool is_shown = false;
    for (uint32_t i = 0; i < aovs.count; i++)
        is_shown |= aovs.items[i] == QL_AOV_DISPLAY;
    for (uint32_t i = 0; i < count; i++) {
        ql_world *world = views[i]->world;
        views[i]->wanted_picture = NULL;
        if (is_shown) {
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
    bool done = gpu_check(device, error) &&
                copy_picture(read->pixels.mapped, read->size, QL_AOV_DISPLAY, false, picture, error);
    gpu_buffer_destroy(device, &read->pixels);
    return done;
}
