// The clouds as each view sees them.
#include "features/clouds/clouds.h"

extern const gpu_shader shader_trace_clouds, shader_gather_clouds;

void cloud_history_free(cloud_view_history *history, gpu *device)
{
    for (size_t i = 0; i < COUNT_OF(history->bitmaps); i++)
        gpu_bitmap_destroy(device, history->bitmaps[i]);
    *history = (cloud_view_history){0};
}

static void show_in(clouded_view *member, graph_image image, uint32_t first_layer, uint32_t texel_px)
{
    uint3 size = graph_size(image);
    member->image = image;
    member->air->clouds = graph_slot(image);
    member->air->first_cloud_layer = first_layer;
    member->air->cloud_uv_per_px =
        (float2){{1 / (float)MAX(size.x * texel_px, 1), 1 / (float)MAX(size.y * texel_px, 1)}};
}

static cloud_history carry_on(graph *frame, graph_pass *pass, const cloud_views_job *job, clouded_view *member,
                              uint2 size)
{
    const float least_renewed = 0.25f;
    cloud_view_history *history = member->history;
    const gpu_bitmap_desc desc = {GPU_RGBA16F, .size = {2 * size.x, 2 * size.y, 2}};
    bool is_fresh;
    graph_image last = graph_history(frame, "last_clouds", desc, &history->bitmaps[(history->age + 1) % 2], &is_fresh);
    graph_image result = graph_history(frame, "clouds", desc, &history->bitmaps[history->age % 2], NULL);
    bool keeps = !is_fresh && !member->is_cut && history->failures == graph_failures(frame);
    float3 blown_m = point_offset(job->clouds->blown_m, history->blown_m);

    history->frames_held = keeps ? history->frames_held + 1 : 0;
    history->age++;
    history->failures = graph_failures(frame);
    history->blown_m = job->clouds->blown_m;
    show_in(member, result, 0, AIR_TILE_PX / 2);
    return (cloud_history){keeps ? graph_sample(pass, last) : NO_IMAGE,
                           graph_write(pass, result),
                           {{blown_m.x, blown_m.z}},
                           .renewed = MAX(4 / ((float)history->frames_held + 4), least_renewed)};
}

static void gather(graph *frame, const cloud_views_job *job, cloud_view_params params, graph_image traced)
{
    uint32_t count = job->views.size.z;
    cloud_history *histories = graph_scratch(frame, count, sizeof *histories);
    if (!histories)
        return;

    graph_pass *pass = graph_compute(frame, &shader_gather_clouds);
    for (uint32_t i = 0; i < count; i++)
        histories[i] = carry_on(frame, pass, job, &job->members[i], params.size);
    params.histories = graph_constants(frame, histories, count * sizeof *histories);
    params.traced = graph_sample(pass, traced);
    graph_dispatch(pass, (uint3){2 * params.size.x, 2 * params.size.y, count}, &params, sizeof params);
}

void clouds_draw(graph *frame, const cloud_views_job *job)
{
    static const float2 turns_px[] = {{{1, 1}}, {{3, 3}}, {{3, 1}}, {{1, 3}}};
    uint32_t age = job->members[0].history->age;
    uint32_t stride_px = job->is_still ? (job->detail < 2 ? 2 : 1) : AIR_TILE_PX;
    uint3 size = {divide_up(job->views.size.x, stride_px), divide_up(job->views.size.y, stride_px), job->views.size.z};
    graph_image traced = graph_image_create(frame, "traced_clouds",
                                            (gpu_bitmap_desc){GPU_RGBA16F, .size = {size.x, size.y, 2 * size.z}});

    graph_pass *pass = graph_compute(frame, &shader_trace_clouds);
    const cloud_view_params params = {.clouds = clouds_bind(pass, job->clouds),
                                      .views = job->views.views,
                                      .size = {size.x, size.y},
                                      .first_px = job->is_still ? (float2){{(float)stride_px / 2, (float)stride_px / 2}}
                                                                : turns_px[age % 4],
                                      .stride_px = stride_px,
                                      .tiles = graph_sample(pass, job->tiles),
                                      .traced = graph_write(pass, traced),
                                      .sample_number = job->is_still ? job->still_sample : age / 4 + age % 4 * 5,
                                      .detail = job->detail};
    graph_dispatch(pass, size, &params, sizeof params);

    if (!job->is_still)
        gather(frame, job, params, traced);
    for (uint32_t i = 0; job->is_still && i < size.z; i++)
        show_in(&job->members[i], traced, 2 * i, stride_px);
}
