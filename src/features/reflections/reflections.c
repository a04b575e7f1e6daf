// The passes of reflections. All but the first run only where something is glossy.
#include "features/reflections/reflections.h"

#include "base/array.h"
#include "features/reflections/reflections_shared.h"

extern const gpu_shader shader_glossy_tiles, shader_nearest_pyramid, shader_march_screen, shader_trace_misses,
    shader_fill_misses, shader_blur_reflections, shader_add_reflections;

enum {
    CPU_SHARE = 3,
    STILL_MULTIPLE = 4,
};

typedef struct reflection_work {
    graph *frame;
    const reflections_job *job;
    reflection_params params;
    uint3 size, tile_counts; // The size is in texels.
    uint32_t most_rays;      // For each view. 0 if misses are not traced.
    graph_buffer lists, tiles, pyramid, miss_lists, misses;
    graph_image color, found, traced, blurred, slides;
} reflection_work;

gloss_images reflections_begin(graph *frame, const reflections_settings *settings, uint3 size)
{
    if (settings->mode == REFLECTIONS_OFF ||
        !GRAPH_ARE_READY(frame, {.shader = &shader_glossy_tiles}, {.shader = &shader_nearest_pyramid},
                         {.shader = &shader_march_screen}, {.shader = &shader_blur_reflections},
                         {.shader = &shader_add_reflections}))
        return (gloss_images){0};

    const gpu_bitmap_desc desc = {GPU_RG32UI, .size = size};
    return (gloss_images){graph_image_create(frame, "gloss_lobes", desc),
                          graph_image_create(frame, "gloss_stand_ins", desc), settings->roughness};
}

static gpu_pipeline_desc pipeline_of(const reflection_work *work, const gpu_shader *shader)
{
    bool asks_probes = shader == &shader_trace_misses || shader == &shader_fill_misses;
    return (gpu_pipeline_desc){shader, .variant = asks_probes && work->job->light->probes.views ? REFLECT_PROBES : 0};
}

static bool is_ready(const reflection_work *work, const gpu_shader *shader)
{
    return graph_is_ready(work->frame, pipeline_of(work, shader));
}

// Never fewer than one for each tile, so that the coarsest list of misses cannot overflow.
static uint32_t count_rays(const reflection_work *work)
{
    const reflections_job *job = work->job;
    if (job->settings->mode != REFLECTIONS_TRACED || !job->rays->tables)
        return 0;

    bool can_trace = is_ready(work, &shader_trace_misses);
    if (!is_ready(work, &shader_fill_misses) || !can_trace)
        return 0;

    bool is_cpu = gpu_info(graph_device(work->frame))->kind == QL_DEVICE_CPU;
    uint32_t rays = job->settings->rays * (job->is_still ? STILL_MULTIPLE : 1) / (is_cpu ? CPU_SHARE : 1);
    return CLAMP(rays, work->tile_counts.x * work->tile_counts.y, work->size.x * work->size.y);
}

static void make_lists(reflection_work *work)
{
    graph *frame = work->frame;
    uint3 pixels = work->job->views.size;
    uint32_t tile_count = work->tile_counts.x * work->tile_counts.y * pixels.z;
    work->tiles = graph_buffer_create(frame, "glossy_tiles", tile_count * sizeof(uint2));

    uint3 blocks = {divide_up(pixels.x, NEAREST_BLOCK_PX), divide_up(pixels.y, NEAREST_BLOCK_PX), 0};
    uint64_t depths = (uint64_t)blocks.x * blocks.y * NEAREST_BLOCK_PX * NEAREST_BLOCK_PX / 2 * 3;
    work->pyramid = graph_buffer_create(frame, "nearest_pyramid", depths * pixels.z * sizeof(float));

    const gpu_list lists[WORK_LISTS] = {
        [WORK_TILES] = list_empty(graph_address(work->tiles), tile_count, 1), [WORK_PYRAMID] = {.groups = blocks}};
    work->lists = graph_buffer_with(frame, lists, sizeof lists);
}

static void make_miss_lists(reflection_work *work)
{
    uint32_t count = work->size.z * MISS_LEVELS;
    uint64_t list_bytes = work->most_rays * sizeof(uint32_t);
    gpu_list *lists = graph_scratch(work->frame, count, sizeof *lists);
    work->misses = graph_buffer_create(work->frame, "reflection_misses", count * list_bytes);
    for (uint32_t i = 0; lists && i < count; i++)
        lists[i] = list_empty(graph_address(work->misses) + i * list_bytes, work->most_rays, work->most_rays);
    work->miss_lists = graph_buffer_with(work->frame, lists, count * sizeof *lists);
    work->traced = graph_image_like(work->frame, "reflections_traced", work->found);
}

// With the uses that every pass has. The caller declares the others.
static graph_pass *add_pass(reflection_work *work, const gpu_shader *shader)
{
    graph_pass *pass = graph_compute_variant(work->frame, shader, pipeline_of(work, shader).variant);
    work->params.depth = graph_sample(pass, work->job->surfaces.depth);
    work->params.lobes = graph_sample(pass, work->job->gloss.lobes);
    return pass;
}

static graph_pass *add_ray_pass(reflection_work *work, const gpu_shader *shader)
{
    graph_pass *pass = add_pass(work, shader);
    work->params.lighting = lighting_bind(work->frame, pass, work->job->light);
    work->params.normals = graph_sample(pass, work->job->surfaces.normals);
    work->params.material = graph_sample(pass, work->job->surfaces.material);
    return pass;
}

static void run_on_tiles(const reflection_work *work, graph_pass *pass)
{
    graph_read_buffer(pass, work->tiles);
    graph_indirect(pass, work->lists, WORK_TILES * sizeof(gpu_list), &work->params, sizeof work->params);
}

static void march_screen(reflection_work *work)
{
    reflection_params *params = &work->params;
    graph_pass *pass = add_pass(work, &shader_glossy_tiles);
    params->work = graph_write_buffer(pass, work->lists);
    graph_write_buffer(pass, work->tiles);
    graph_dispatch(pass, work->tile_counts, params, sizeof *params);

    pass = add_pass(work, &shader_nearest_pyramid);
    params->pyramid = graph_write_buffer(pass, work->pyramid);
    graph_indirect(pass, work->lists, WORK_PYRAMID * sizeof(gpu_list), params, sizeof *params);

    pass = add_ray_pass(work, &shader_march_screen);
    graph_read_buffer(pass, work->pyramid);
    graph_read_buffer(pass, work->job->exposures);
    graph_write_buffer(pass, work->misses);
    params->misses = graph_write_buffer(pass, work->miss_lists);
    params->color = graph_sample(pass, work->color);
    params->velocity = graph_sample(pass, work->job->surfaces.velocity);
    params->slides = graph_write(pass, work->slides);
    params->traced = graph_write(pass, work->traced);
    params->found = graph_write(pass, work->found);
    run_on_tiles(work, pass);
}

static void trace_misses(reflection_work *work)
{
    graph_pass *pass = add_ray_pass(work, &shader_trace_misses);
    graph_expect_slow(pass);
    rays_bind(pass, work->job->rays);
    graph_write(pass, work->traced);
    graph_read_buffer(pass, work->miss_lists);
    graph_read_buffer(pass, work->misses);
    uint3 threads = list_threads(divide_up(work->most_rays, REFLECTION_TILE * REFLECTION_TILE), REFLECTION_TILE);
    graph_dispatch(pass, (uint3){threads.x, threads.y * REFLECTION_TILE, work->size.z}, &work->params,
                   sizeof work->params);
}

static void fill_misses(reflection_work *work)
{
    graph_pass *pass = add_ray_pass(work, &shader_fill_misses);
    graph_read_buffer(pass, work->miss_lists);
    graph_sample(pass, work->traced);
    graph_write(pass, work->found);
    run_on_tiles(work, pass);
}

static void blur_and_add(reflection_work *work)
{
    graph_pass *pass = add_pass(work, &shader_blur_reflections);
    graph_sample(pass, work->found);
    work->params.blurred = graph_write(pass, work->blurred);
    run_on_tiles(work, pass);

    pass = add_pass(work, &shader_add_reflections);
    graph_sample(pass, work->blurred);
    graph_read_buffer(pass, work->job->exposures);
    work->params.stand_ins = graph_sample(pass, work->job->gloss.stand_ins);
    graph_write(pass, work->color);
    graph_sample(pass, work->slides);
    graph_write(pass, work->job->surfaces.velocity);
    run_on_tiles(work, pass);
}

void reflections_add(graph *frame, const reflections_job *job, graph_image color)
{
    if (!job->gloss.lobes.resource)
        return;

    uint32_t stride_px = job->settings->resolution == REFLECTIONS_HALF ? 2 : 1;
    uint3 size = {divide_up(job->views.size.x, stride_px), divide_up(job->views.size.y, stride_px), job->views.size.z};
    const gpu_bitmap_desc texels = {GPU_RG32UI, .size = size};
    reflection_work work = {
        .frame = frame,
        .job = job,
        .size = size,
        .tile_counts = {divide_up(size.x, REFLECTION_TILE), divide_up(size.y, REFLECTION_TILE), size.z},
        .color = color,
        .found = graph_image_create(frame, "reflections_found", texels),
        .blurred = graph_image_create(frame, "reflections_blurred", texels)};
    if (job->is_temporal)
        work.slides = graph_image_create(frame, "reflection_slides", (gpu_bitmap_desc){GPU_R32UI, .size = size});
    work.most_rays = count_rays(&work);
    work.params = (reflection_params){.views = job->views.views,
                                      .rays = work.most_rays > 0 ? job->rays->tables : 0,
                                      .stride_px = stride_px,
                                      .size = {size.x, size.y},
                                      .sample_number = job->sample_number,
                                      .is_exposed = !job->is_still,
                                      .is_temporal = job->is_temporal};

    make_lists(&work);
    if (work.most_rays > 0)
        make_miss_lists(&work);
    march_screen(&work);
    if (work.most_rays > 0)
        trace_misses(&work);
    if (work.most_rays > 0 || (job->light->probes.views && is_ready(&work, &shader_fill_misses)))
        fill_misses(&work);
    blur_and_add(&work);
}
