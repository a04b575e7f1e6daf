// The passes of bounce light.
#include "features/gi/history.h"

extern const gpu_shader shader_probe_upkeep, shader_probe_trace, shader_probe_blend, shader_gather,
    shader_gather_history, shader_gather_blur, shader_gather_spread;

enum {
    // For light that has bounced before. While it is still spreading, early updates must not weigh on later ones.
    SETTLING_AGE = 1,
    REAL_TIME_AGE = 3,
    STILL_AGE = 8,

    BLUR_STEPS = 3,
};

typedef struct gi_work {
    graph *frame;
    const gi_job *job;
    gi_plan plan;

    // These three stand for every view's: the probes, the marks and requests that rays leave among them, and the grids.
    graph_buffer probes, marks, points;
    graph_buffer traced;
    graph_buffer gathered[GATHER_KINDS][2];
} gi_work;

static void run_probes(const gi_work *work, graph_pass *pass, uint32_t threads_per_group, uint32_t round,
                       gpu_address traced)
{
    const gi_job *job = work->job;
    bool is_settling = 8 * round + 8 < 7 * work->plan.rounds;
    GRAPH_DISPATCH(pass, ((uint3){work->plan.group_count * threads_per_group, 1, job->views.size.z}), probe_params,
                   .views = job->views.views, .histories = work->plan.histories, .rays = rays_bind(pass, job->rays),
                   .lighting = lighting_bind(work->frame, pass, job->light), .traced = traced, .round = round,
                   .most_later_age = is_settling              ? SETTLING_AGE
                                     : job->still_samples > 0 ? STILL_AGE
                                                              : REAL_TIME_AGE);
}

static gather_params bind_gather(const gi_work *work, graph_pass *pass, uint32_t kind)
{
    const gi_job *job = work->job;
    const gi_plan *plan = &work->plan;
    return (gather_params){.views = job->views.views,
                           .histories = plan->histories,
                           .rays = rays_bind(pass, job->rays),
                           .lighting = lighting_bind(work->frame, pass, job->light),
                           .layer = graph_read_buffer(pass, job->seen.layers),
                           .layer_clusters = graph_read_buffer(pass, job->seen.layer_clusters),
                           .depth = graph_sample(pass, job->surfaces.depth),
                           .normals = graph_sample(pass, job->surfaces.normals),
                           .material = graph_sample(pass, job->surfaces.material),
                           .velocity = graph_sample(pass, job->surfaces.velocity),
                           .kind = kind,
                           .size = {plan->grid_size.x, plan->grid_size.y},
                           .first_px = plan->first_px.x | plan->first_px.y << 16U,
                           .detail = kind == GATHER_SOLID && job->detail.resource ? graph_sample(pass, job->detail)
                                                                                  : NO_INDIRECT,
                           .stride_px = plan->stride_px,
                           .ray_count = plan->ray_count,
                           .frames_to_come = (float)MAX(job->still_samples, 1) - 1,
                           .lift_px = MAX(job->error_px, 0.25f)};
}

// A round that keeps nothing only asks for probes, from a quarter of the points.
static void gather(const gi_work *work, uint32_t kind, uint32_t round)
{
    graph_pass *pass = graph_compute(work->frame, &shader_gather);
    graph_read_buffer(pass, work->probes);
    graph_combine_buffer(pass, work->marks);
    gather_params params = bind_gather(work, pass, kind);
    params.round = round;
    if (round + 1 == work->plan.rounds) {
        graph_combine_buffer(pass, work->points);
        params.result = graph_write_buffer(pass, work->gathered[kind][0]);
    } else {
        params.size = (uint2){divide_up(params.size.x, 2), divide_up(params.size.y, 2)};
        params.first_px = (round % 2 | round / 2 % 2 << 16U) * params.stride_px;
        params.stride_px *= 2;
        params.ray_count = 1;
    }
    graph_dispatch(pass, (uint3){params.size.x, params.size.y, work->plan.grid_size.z}, &params, sizeof params);
}

// The probes' rays and the grid's run side by side, and both see the probes as the last round left them.
static void run_round(const gi_work *work, uint32_t round)
{
    graph_pass *pass = graph_compute(work->frame, &shader_probe_upkeep);
    graph_write_buffer(pass, work->probes);
    graph_write_buffer(pass, work->marks);
    run_probes(work, pass, 1, round, 0);

    pass = graph_compute(work->frame, &shader_probe_trace);
    graph_read_buffer(pass, work->probes);
    graph_combine_buffer(pass, work->marks);
    run_probes(work, pass, PROBE_RAYS, round, graph_write_buffer(pass, work->traced));
    for (uint32_t kind = 0; kind < work->plan.kinds; kind++)
        gather(work, kind, round);

    pass = graph_compute(work->frame, &shader_probe_blend);
    graph_write_buffer(pass, work->probes);
    graph_write_buffer(pass, work->marks);
    run_probes(work, pass, PROBE_RAYS, round, graph_read_buffer(pass, work->traced));
}

// Step 0 is the mean over frames. Each step reads one of a kind's two buffers, and writes the other.
static void filter(gi_work *work, uint32_t kind, uint32_t step)
{
    graph_pass *pass = graph_compute(work->frame, step == 0 ? &shader_gather_history : &shader_gather_blur);
    (step == 0 ? graph_write_buffer : graph_read_buffer)(pass, work->points);
    graph_buffer *buffers = work->gathered[kind];
    gather_params params = bind_gather(work, pass, kind);
    params.source = graph_read_buffer(pass, buffers[0]);
    params.result = graph_write_buffer(pass, buffers[1]);
    params.step = step;
    graph_dispatch(pass, work->plan.grid_size, &params, sizeof params);

    graph_buffer written = buffers[1];
    buffers[1] = buffers[0];
    buffers[0] = written;
}

static graph_image spread(const gi_work *work, uint32_t kind)
{
    uint3 size = work->job->views.size;
    graph_image indirect = graph_image_create(work->frame, kind == GATHER_SOLID ? "indirect" : "layer_indirect",
                                              (gpu_bitmap_desc){GPU_RG32UI, .size = size});
    graph_pass *pass = graph_compute(work->frame, &shader_gather_spread);
    graph_read_buffer(pass, work->points);
    gather_params params = bind_gather(work, pass, kind);
    params.source = graph_read_buffer(pass, work->gathered[kind][0]);
    params.indirect = graph_write(pass, indirect);
    graph_dispatch(pass, size, &params, sizeof params);
    return indirect;
}

static bool pipelines_are_ready(graph *frame)
{
    const gpu_shader *shaders[] = {&shader_gather,       &shader_probe_trace,    &shader_probe_upkeep,
                                   &shader_probe_blend,  &shader_gather_history, &shader_gather_blur,
                                   &shader_gather_spread};
    bool are_ready = true;
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        are_ready &= graph_is_ready(frame, (gpu_pipeline_desc){.shader = shaders[i]});
    return are_ready;
}

gi_result gi_gather(graph *frame, const gi_job *job)
{
    static const char *const names[GATHER_KINDS][2] = {{"gathered", "gathered_too"},
                                                       {"layer_gathered", "layer_gathered_too"}};
    gi_result result = {0};
    gi_work work = {.frame = frame, .job = job};
    if (job->rays->tables && pipelines_are_ready(frame))
        work.plan = gi_plan_frame(frame, job);
    if (!work.plan.histories)
        return result;

    uint3 grid = work.plan.grid_size;
    work.probes = graph_buffer_with(frame, NULL, 0);
    work.marks = graph_buffer_with(frame, NULL, 0);
    work.points = graph_buffer_with(frame, NULL, 0);
    work.traced = graph_buffer_create(frame, "probe_rays",
                                      (uint64_t)work.plan.group_count * grid.z * PROBE_RAYS * sizeof(float4));
    for (uint32_t kind = 0; kind < work.plan.kinds; kind++)
        for (uint32_t i = 0; i < 2; i++)
            work.gathered[kind][i] =
                graph_buffer_create(frame, names[kind][i], (uint64_t)grid.x * grid.y * grid.z * sizeof(gathered_light));

    for (uint32_t round = 0; round < work.plan.rounds; round++)
        run_round(&work, round);
    for (uint32_t step = job->still_samples > 0; step < 1U << BLUR_STEPS; step = MAX(2 * step, 1))
        for (uint32_t kind = 0; kind < work.plan.kinds; kind++)
            filter(&work, kind, step);
    for (uint32_t kind = 0; kind < work.plan.kinds; kind++)
        result.lit[kind] = spread(&work, kind);
    return result;
}
