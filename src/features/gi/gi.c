// The passes of bounce light.
#include "features/gi/history.h"

extern const gpu_shader shader_probe_upkeep, shader_cast_samples, shader_test_samples, shader_light_samples,
    shader_probe_blend, shader_gather_sum, shader_gather_history, shader_gather_blur, shader_gather_spread;

enum {
    // For light that has bounced before. While it is still spreading, early updates must not weigh on later ones.
    SETTLING_AGE = 1,
    REAL_TIME_AGE = 3,
    STILL_AGE = 8,

    BLUR_STEPS = 3,
};

// Each pass depends on the one before, so `state` stands for all that they share: the views' probes and grids, and
// these buffers.
typedef struct gi_work {
    graph *frame;
    const gi_job *job;
    gi_plan plan;
    graph_buffer state, samples, tests, listed;
    graph_buffer gathered[GATHER_KINDS][2];
    gpu_address round;
} gi_work;

static uint32_t sample_groups(const gi_plan *plan, uint2 grid, uint32_t ray_count)
{
    return plan->group_count +
           plan->kinds * ray_count * divide_up(grid.x, GATHER_GROUP_SIDE) * divide_up(grid.y, GATHER_GROUP_SIDE);
}

static graph_pass *begin_pass(const gi_work *work, const gpu_shader *shader)
{
    const gi_job *job = work->job;
    graph_pass *pass = graph_compute(work->frame, shader);
    const graph_image images[] = {job->surfaces.depth, job->surfaces.normals, job->surfaces.material,
                                  job->surfaces.velocity, job->detail};
    for (size_t i = 0; i < COUNT_OF(images); i++)
        graph_sample(pass, images[i]);

    const graph_buffer written[] = {work->state, work->samples, work->tests, work->listed};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        graph_write_buffer(pass, written[i]);
    graph_read_buffer(pass, job->seen.layers);
    graph_read_buffer(pass, job->seen.layer_clusters);
    rays_bind(pass, job->rays);
    return pass;
}

// In all rounds but the last, a quarter of the grid's points only ask for probes.
static gi_round describe_round(const gi_work *work, uint32_t number)
{
    const gi_job *job = work->job;
    const gi_plan *plan = &work->plan;
    bool is_settling = 8 * number + 8 < 7 * plan->rounds;
    gi_round round = {.views = job->views.views,
                      .histories = plan->histories,
                      .rays = job->rays->tables,
                      .layer = graph_address(job->seen.layers),
                      .layer_clusters = graph_address(job->seen.layer_clusters),
                      .samples = graph_address(work->samples),
                      .tests = graph_address(work->tests),
                      .depth = graph_slot(job->surfaces.depth),
                      .normals = graph_slot(job->surfaces.normals),
                      .material = graph_slot(job->surfaces.material),
                      .velocity = graph_slot(job->surfaces.velocity),
                      .detail = job->detail.resource ? graph_slot(job->detail) : NO_INDIRECT,
                      .number = number,
                      .size = {plan->grid_size.x, plan->grid_size.y},
                      .first_px = plan->first_px,
                      .stride_px = plan->stride_px,
                      .ray_count = plan->ray_count,
                      .keeps_points = number + 1 == plan->rounds,
                      .frames_to_come = (float)MAX(job->still_samples, 1) - 1,
                      .lift_px = MAX(job->error_px, 0.25f),
                      .most_later_age = is_settling              ? SETTLING_AGE
                                        : job->still_samples > 0 ? STILL_AGE
                                                                 : REAL_TIME_AGE};
    if (!round.keeps_points) {
        round.size = (uint2){divide_up(round.size.x, 2), divide_up(round.size.y, 2)};
        round.first_px = (uint2){number % 2 * round.stride_px, number / 2 % 2 * round.stride_px};
        round.stride_px *= 2;
        round.ray_count = 1;
    }
    round.samples_per_view = sample_groups(plan, round.size, round.ray_count) * PROBE_RAYS;
    return round;
}

static void run(const gi_work *work, graph_pass *pass, uint32_t across, uint32_t down)
{
    GRAPH_DISPATCH(pass, ((uint3){across, down, work->plan.grid_size.z}), gi_params, .round = work->round);
}

static void run_round(gi_work *work, uint32_t number)
{
    gi_round round = describe_round(work, number);
    gpu_list no_tests = list_empty(graph_address(work->listed),
                                   round.samples_per_view * work->plan.grid_size.z * SAMPLE_TESTS, PROBE_RAYS);
    graph_buffer list = graph_buffer_with(work->frame, &no_tests, sizeof no_tests);
    graph_pass *pass = begin_pass(work, &shader_probe_upkeep);
    round.listed_tests = graph_address(list);
    round.lighting = lighting_bind(work->frame, pass, work->job->light);
    work->round = graph_constants(work->frame, &round, sizeof round);
    run(work, pass, work->plan.group_count, 1);

    pass = begin_pass(work, &shader_cast_samples);
    graph_expect_slow(pass);
    graph_write_buffer(pass, list);
    run(work, pass, round.samples_per_view / GATHER_GROUP_SIDE, GATHER_GROUP_SIDE);
    pass = begin_pass(work, &shader_test_samples);
    graph_expect_slow(pass);
    GRAPH_INDIRECT(pass, list, 0, gi_params, .round = work->round);
    run(work, begin_pass(work, &shader_light_samples), round.samples_per_view, 1);
    run(work, begin_pass(work, &shader_probe_blend), work->plan.group_count * PROBE_RAYS, 1);
}

// Each reads one of a kind's two buffers, and writes the other or the image.
static void filter(gi_work *work, const gpu_shader *shader, uint32_t kind, uint32_t step, graph_image indirect)
{
    graph_pass *pass = begin_pass(work, shader);
    graph_buffer *buffers = work->gathered[kind];
    GRAPH_DISPATCH(pass, indirect.resource ? work->job->views.size : work->plan.grid_size, gi_params,
                   .round = work->round, .source = graph_read_buffer(pass, buffers[0]),
                   .result = graph_write_buffer(pass, buffers[1]), .indirect = graph_write(pass, indirect),
                   .kind = kind, .step = step);

    graph_buffer written = buffers[1];
    buffers[1] = buffers[0];
    buffers[0] = written;
}

static graph_image finish_grid(gi_work *work, uint32_t kind)
{
    static const char *const names[GATHER_KINDS][3] = {{"gathered", "gathered_too", "indirect"},
                                                       {"layer_gathered", "layer_gathered_too", "layer_indirect"}};
    const graph_image none = {0};
    uint3 grid = work->plan.grid_size;
    for (uint32_t i = 0; i < 2; i++)
        work->gathered[kind][i] = graph_buffer_create(work->frame, names[kind][i],
                                                      (uint64_t)grid.x * grid.y * grid.z * sizeof(gathered_light));

    filter(work, &shader_gather_sum, kind, 0, none);
    if (work->job->still_samples == 0)
        filter(work, &shader_gather_history, kind, 0, none);
    for (uint32_t step = 1; step < 1U << BLUR_STEPS; step *= 2)
        filter(work, &shader_gather_blur, kind, step, none);

    graph_image indirect =
        graph_image_create(work->frame, names[kind][2], (gpu_bitmap_desc){GPU_RG32UI, .size = work->job->views.size});
    filter(work, &shader_gather_spread, kind, 0, indirect);
    return indirect;
}

static bool pipelines_are_ready(graph *frame)
{
    return GRAPH_ARE_READY(
        frame, {.shader = &shader_cast_samples}, {.shader = &shader_test_samples}, {.shader = &shader_light_samples},
        {.shader = &shader_probe_upkeep}, {.shader = &shader_probe_blend}, {.shader = &shader_gather_sum},
        {.shader = &shader_gather_history}, {.shader = &shader_gather_blur}, {.shader = &shader_gather_spread});
}

gi_result gi_gather(graph *frame, const gi_job *job)
{
    gi_result result = {0};
    gi_work work = {.frame = frame, .job = job};
    if (job->rays->tables && pipelines_are_ready(frame))
        work.plan = gi_plan_frame(frame, job);
    if (!work.plan.histories)
        return result;

    uint3 grid = work.plan.grid_size;
    uint64_t samples =
        (uint64_t)sample_groups(&work.plan, (uint2){grid.x, grid.y}, work.plan.ray_count) * PROBE_RAYS * grid.z;
    work.state = graph_buffer_with(frame, NULL, 0);
    work.samples = graph_buffer_create(frame, "bounce_samples", samples * sizeof(gi_sample));
    work.tests = graph_buffer_create(frame, "bounce_tests", samples * SAMPLE_TESTS * sizeof(clear_test));
    work.listed = graph_buffer_create(frame, "bounce_list", samples * SAMPLE_TESTS * sizeof(uint32_t));

    for (uint32_t round = 0; round < work.plan.rounds; round++)
        run_round(&work, round);
    for (uint32_t kind = 0; kind < GATHER_KINDS && kind < work.plan.kinds; kind++)
        result.lit[kind] = finish_grid(&work, kind);
    return result;
}
