// The anti-aliasing passes, and a view's history.
#include "features/antialiasing/antialiasing.h"

#include "features/antialiasing/antialiasing_shared.h"

extern const gpu_shader shader_temporal, shader_fxaa;

void temporal_history_free(temporal_history *history, gpu *device)
{
    for (uint32_t i = 0; i < 2; i++) {
        gpu_bitmap_destroy(device, history->colors[i]);
        gpu_bitmap_destroy(device, history->memories[i]);
    }
    *history = (temporal_history){0};
}

static gpu_history bind_history(graph *frame, graph_pass *pass, const temporal_job *job, uint32_t view,
                                graph_image *color)
{
    temporal_history *history = job->histories[view];
    const gpu_bitmap_desc desc = {GPU_RGBA16F, .size = {job->size.x, job->size.y, 1}};
    bool has_shrunk = job->views.size.y < history->drawn_height;
    history->drawn_height = job->views.size.y;

    uint32_t now = history->age % 2;
    bool is_fresh;
    graph_image last_color = graph_history(frame, "last_history", desc, &history->colors[1 - now], &is_fresh);
    graph_image last_memory = graph_history(frame, "last_memory", desc, &history->memories[1 - now], NULL);
    graph_image memory = graph_history(frame, "memory", desc, &history->memories[now], NULL);
    job->memories[view] = memory;
    *color = graph_history(frame, "history", desc, &history->colors[now], NULL);
    return (gpu_history){graph_sample(pass, last_color), graph_sample(pass, last_memory), graph_write(pass, *color),
                         graph_write(pass, memory),      is_fresh ? 0 : history->age,     has_shrunk};
}

graph_image temporal_resolve(graph *frame, const temporal_job *job)
{
    uint3 size = {job->size.x, job->size.y, job->views.size.z};
    gpu_history *histories;
    gpu_address address = graph_constants_mapped(frame, size.z * sizeof *histories, (void **)&histories);

    // A lone view's history is its result.
    graph_image result = {0};
    graph_pass *pass = graph_compute_variant(frame, &shader_temporal, size.z > 1 ? TEMPORAL_GATHERS : 0);
    for (uint32_t i = 0; histories && i < size.z; i++)
        histories[i] = bind_history(frame, pass, job, i, &result);
    if (size.z > 1)
        result = graph_image_create(frame, "resolved", (gpu_bitmap_desc){GPU_RGBA16F, .size = size});

    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, size, temporal_params, .views = job->views.views, .histories = address, .size = job->size,
                   .scale = (float)job->views.size.y / (float)size.y, .color = graph_sample(pass, job->color),
                   .depth = graph_sample(pass, job->surfaces.depth),
                   .restless =
                       job->surfaces.restless.resource ? graph_sample(pass, job->surfaces.restless) : NOTHING_RESTLESS,
                   .lasting_s = job->lasting_s, .velocity = graph_sample(pass, job->surfaces.velocity),
                   .gathered = graph_write(pass, result));
    return result;
}

void fxaa_apply(graph *frame, view_array views, graph_image picture, const graph_image *targets)
{
    graph_pass *pass = graph_compute(frame, &shader_fxaa);
    for (uint32_t i = 0; i < views.size.z; i++)
        graph_write(pass, targets[i]);
    GRAPH_DISPATCH(pass, views.size, fxaa_params, .views = views.views, .picture = graph_sample(pass, picture));
}
