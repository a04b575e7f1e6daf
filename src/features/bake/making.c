#include "features/bake/making.h"

extern const gpu_shader shader_read_triangles, shader_place_samples, shader_bake_paths;

void triangles_read(graph *frame, const scene_frame *drawn, gpu_address triangles, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += MOST_IN_A_PASS) {
        uint32_t taken = MIN(count - first, MOST_IN_A_PASS);
        graph_pass *pass = graph_compute(frame, &shader_read_triangles);
        GRAPH_DISPATCH(pass, ((uint3){taken, 1, 1}), read_triangles_params, .meshes = scene_bind(pass, drawn).meshes,
                       .triangles = triangles + first * sizeof(mesh_triangle), .count = taken);
    }
}

// The scene's uploads stand for the buffers, in the graph's ordering.
static void run(graph *frame, graph_pass *pass, const sampling_job *job, sampling_params params)
{
    graph_write_buffer(pass, job->rays->uploads);
    params.rays = rays_bind(pass, job->rays);
    params.lighting = lighting_bind(frame, pass, job->light);
    graph_dispatch(pass, (uint3){params.count, 1, 1}, &params, sizeof params);
}

void samples_place(graph *frame, const sampling_job *job)
{
    run(frame, graph_compute(frame, &shader_place_samples), job, job->params);
}

void samples_light(graph *frame, const sampling_job *job, uint32_t path_count)
{
    uint32_t variant =
        path_variant(job->world) | (job->light->air.air && !job->light->air.is_only_haze ? PATHS_AIR : 0);
    sampling_params params = job->params;
    for (uint32_t i = 0; i < path_count; i++, params.path++) {
        params.results = i + 1 == path_count ? job->params.results : params.means;
        run(frame, graph_compute_variant(frame, &shader_bake_paths, variant), job, params);
    }
}
