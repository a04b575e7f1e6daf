// The traced shadows' passes: one casts the rays, and two smooth what they found.
#include "features/ray_shadows/ray_shadows.h"

#include "features/ray_shadows/ray_shadows_shared.h"

extern const gpu_shader shader_cast_shadow_rays, shader_smooth_shadow_rays;

// A disc's penumbra has a standard deviation of half its half width, so these widen it by 12% and 3%.
static const float real_time_blur = 0.25f;
static const float still_blur = 0.12f;

static bool pipelines_are_ready(graph *frame)
{
    bool are_ready = graph_is_ready(frame, (gpu_pipeline_desc){.shader = &shader_cast_shadow_rays});
    for (uint32_t variant = SMOOTH_NEAR; variant <= SMOOTH_FAR; variant++)
        are_ready &=
            graph_is_ready(frame, (gpu_pipeline_desc){.shader = &shader_smooth_shadow_rays, .variant = variant});
    return are_ready;
}

static uint32_t sun_slots(const shadow_set *maps)
{
    return maps->shadows.cascades_per_view / CASCADE_COUNT;
}

static uint32_t slot_count(const shadow_set *maps)
{
    return sun_slots(maps) + (maps->has_lamps ? TRACED_LAMPS : 0);
}

static void run(graph *frame, graph_pass *pass, const ray_shadows_job *job, graph_image found, graph_image result,
                ray_shadows finished)
{
    GRAPH_DISPATCH(pass, job->views.size, ray_shadow_params, .views = job->views.views,
                   .lighting = lighting_bind(frame, pass, job->light), .rays = rays_bind(pass, job->rays),
                   .depth = graph_sample(pass, job->surfaces.depth),
                   .normals = graph_sample(pass, job->surfaces.normals),
                   .material = graph_sample(pass, job->surfaces.material), .found = graph_sample(pass, found),
                   .mapped_suns = graph_sample(pass, job->sun_mask), .result = graph_write(pass, result),
                   .suns = graph_write(pass, finished.sun_mask), .lamps = graph_write(pass, finished.lamps),
                   .sun_slots = sun_slots(&job->light->shadows), .slots = slot_count(&job->light->shadows),
                   .sample_number = job->sample, .blur = job->is_still ? still_blur : real_time_blur,
                   .whole_reach_m = job->rays->whole_reach_m, .grassy_m = job->grassy_m);
}

ray_shadows ray_shadows_trace(graph *frame, const ray_shadows_job *job)
{
    const shadow_set *maps = &job->light->shadows;
    if (slot_count(maps) == 0 || job->rays->whole_reach_m == 0 || !pipelines_are_ready(frame))
        return (ray_shadows){.sun_mask = job->sun_mask};

    uint3 size = job->views.size;
    const graph_image none = {0};
    graph_image cast = graph_image_create(
        frame, "shadow_rays", (gpu_bitmap_desc){GPU_RG32UI, .size = {size.x, size.y, size.z * slot_count(maps)}});
    graph_image smoothed = graph_image_like(frame, "smoothed_shadow_rays", cast);
    ray_shadows finished = {0};
    if (job->sun_mask.resource)
        finished.sun_mask = graph_image_like(frame, "sun_mask", job->sun_mask);
    if (maps->has_lamps)
        finished.lamps = graph_image_create(frame, "traced_lamps", (gpu_bitmap_desc){GPU_RG32UI, .size = size});

    run(frame, graph_compute(frame, &shader_cast_shadow_rays), job, none, cast, (ray_shadows){0});
    run(frame, graph_compute_variant(frame, &shader_smooth_shadow_rays, SMOOTH_NEAR), job, cast, smoothed,
        (ray_shadows){0});
    run(frame, graph_compute_variant(frame, &shader_smooth_shadow_rays, SMOOTH_FAR), job, smoothed, none, finished);
    return finished;
}
