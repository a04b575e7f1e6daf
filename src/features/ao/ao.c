#include "features/ao/ao.h"

#include "features/ao/ao_shared.h"

extern const gpu_shader shader_horizons, shader_shade_sky;

static ao_params bind_job(graph_pass *pass, const ao_job *job, uint32_t stride_px)
{
    return (ao_params){.views = job->views.views,
                       .depth = graph_sample(pass, job->surfaces.depth),
                       .normals = graph_sample(pass, job->surfaces.normals),
                       .material = graph_sample(pass, job->surfaces.material),
                       .stride_px = stride_px,
                       .size = {divide_up(job->views.size.x, stride_px), divide_up(job->views.size.y, stride_px)},
                       .frame = job->frame};
}

static graph_image find_horizons(graph *frame, const ao_job *job, uint32_t stride_px, float radius_m,
                                 float most_radius_px)
{
    graph_pass *pass = graph_compute(frame, &shader_horizons);
    ao_params params = bind_job(pass, job, stride_px);
    uint3 size = {params.size.x, params.size.y, job->views.size.z};
    graph_image horizons = graph_image_create(frame, "horizons", (gpu_bitmap_desc){GPU_RGBA8, .size = size});
    params.result = graph_write(pass, horizons);
    params.radius_m = radius_m;
    params.most_radius_px = most_radius_px;
    graph_dispatch(pass, size, &params, sizeof params);
    return horizons;
}

graph_image ao_find_detail(graph *frame, const ao_job *job, float radius_px)
{
    return job->settings->enabled ? find_horizons(frame, job, 1, FLT_MAX, radius_px) : (graph_image){0};
}

graph_image ao_shade_sky(graph *frame, const ao_job *job, const lighting *light)
{
    const uint32_t stride_px = 2;
    const gpu_sky *sky = &light->sky.sky;
    if (!job->settings->enabled || glms_vec3_max(sky->scale) <= 0)
        return (graph_image){0};

    graph_image horizons = find_horizons(frame, job, stride_px, job->settings->radius_m, (float)job->views.size.y / 10);
    graph_image indirect =
        graph_image_create(frame, "indirect", (gpu_bitmap_desc){GPU_RG32UI, .size = job->views.size});
    graph_pass *pass = graph_compute(frame, &shader_shade_sky);
    ao_params params = bind_job(pass, job, stride_px);
    params.lighting = lighting_bind(frame, pass, light);
    params.horizons = graph_sample(pass, horizons);
    params.result = graph_write(pass, indirect);
    uint3 size = job->views.size;
    graph_dispatch(pass, (uint3){size.x / 2 + 1, size.y / 2 + 1, size.z}, &params, sizeof params);
    return indirect;
}
