// The path tracer's passes. Each dispatch follows one path for each pixel, so that none runs for long.
#include "features/paths/paths.h"

#include "features/paths/paths_shared.h"

extern const gpu_shader shader_paths, shader_show_paths;

enum {
    PREVIEW_SIDE = 32,
    PREVIEW_PATHS = 48,
    MOST_PATHS_HELD = 1 << 16, // A mean in floats can take in no more.
};

// `means` stands for all the views'.
static graph_image run(graph *frame, const paths_job *job, uint3 size, const path_view *histories, graph_buffer means,
                       uint32_t path_count, bool is_exposed)
{
    paths_params params = {
        .views = job->views.views,
        .histories = graph_constants(frame, histories, size.z * sizeof *histories),
        .size = {size.x, size.y},
        .stride_px = {{(float)job->views.size.x / (float)size.x, (float)job->views.size.y / (float)size.y}},
        .is_exposed = is_exposed,
        .matte_screen = job->matte_screen};
    for (; params.path < path_count; params.path++) {
        graph_pass *pass = graph_compute_variant(frame, &shader_paths,
                                                 path_variant(job->world) | (job->water.resource ? PATHS_WATER : 0) |
                                                     (job->light->air.is_seen ? PATHS_AIR : 0) |
                                                     (job->particles.pixels.resource ? PATHS_PARTICLES : 0));
        graph_write_buffer(pass, means);
        graph_read_buffer(pass, job->exposures);
        params.pixels = graph_read_buffer(pass, job->particles.pixels);
        params.clusters = graph_read_buffer(pass, job->particles.clusters);
        params.water = graph_sample(pass, job->water);
        params.depth = graph_sample(pass, job->surfaces.depth);
        params.normals = graph_sample(pass, job->surfaces.normals);
        params.material = graph_sample(pass, job->surfaces.material);
        params.rays = rays_bind(pass, job->rays);
        params.lighting = lighting_bind(frame, pass, job->light);
        graph_dispatch(pass, size, &params, sizeof params);
    }

    graph_image color = lit_picture_create(frame, size, is_exposed ? job->exposures : (graph_buffer){0});
    graph_pass *pass = graph_compute(frame, &shader_show_paths);
    graph_read_buffer(pass, means);
    graph_read_buffer(pass, job->exposures);
    params.result = graph_write(pass, color);
    graph_dispatch(pass, size, &params, sizeof params);
    return color;
}

graph_image paths_preview(graph *frame, const paths_job *job)
{
    uint3 size = {MIN(job->views.size.x, PREVIEW_SIDE), MIN(job->views.size.y, PREVIEW_SIDE), job->views.size.z};
    uint64_t bytes = (uint64_t)size.x * size.y * sizeof(float4);
    graph_buffer means = graph_buffer_create(frame, "path_preview", bytes * size.z);
    path_view *histories = graph_scratch(frame, size.z, sizeof *histories);
    for (uint32_t i = 0; histories && i < size.z; i++)
        histories[i].means = graph_address(means) + i * bytes;
    return histories ? run(frame, job, size, histories, means, PREVIEW_PATHS, false) : (graph_image){0};
}

static path_view carry_on(graph *frame, const paths_job *job, const path_member *member)
{
    path_history *history = member->history;
    uint64_t bytes = (uint64_t)job->views.size.x * job->views.size.y * sizeof(float4);
    if (history->means.size < bytes) {
        gpu_buffer_destroy(graph_device(frame), &history->means);
        history->signature = 0;
        if (!gpu_buffer_create(graph_device(frame), GPU_MEMORY_DEVICE, bytes, &history->means))
            graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for the path tracer's picture");
    }

    uint64_t signature = job->is_still ? 0 : member->signature + graph_failures(frame);
    bool keeps = !member->is_cut && signature != 0 && signature == history->signature;
    path_view described = {history->means.address, keeps ? history->paths_held : 0,
                           member->is_cut ? 0 : history->next_path};
    history->paths_held = MIN(described.paths_held + job->path_count, MOST_PATHS_HELD);
    history->next_path = described.first_path + job->path_count;
    history->signature = signature;
    return described;
}

graph_image paths_trace(graph *frame, const paths_job *job)
{
    uint3 size = job->views.size;
    path_view *histories = graph_scratch(frame, size.z, sizeof *histories);
    for (uint32_t i = 0; histories && i < size.z; i++)
        histories[i] = carry_on(frame, job, &job->members[i]);
    return histories
               ? run(frame, job, size, histories, graph_buffer_with(frame, NULL, 0), job->path_count, !job->is_still)
               : (graph_image){0};
}
