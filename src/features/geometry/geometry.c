// The geometry passes, in order.
#include "features/geometry/geometry.h"

#include "features/geometry/lists.h"

extern const gpu_shader shader_clear_depth, shader_cull_instances, shader_cull_clusters, shader_raster_small,
    shader_raster_large, shader_merge, shader_hardware_vert, shader_hardware_frag, shader_hardware_depth_frag;

typedef struct drawing {
    graph *frame;
    const geometry_job *job;
    uint32_t variant; // VARIANT_DEPTH_ONLY or 0.
    graph_buffer pixels;
    const graph_image *targets;
    uint32_t target_count;
    geometry_lists lists;
    geometry_params params;
} drawing;

static gpu_pipeline_desc hardware_pipeline(const drawing *state, uint32_t masked)
{
    const gpu_shader *fragment = state->variant ? &shader_hardware_depth_frag : &shader_hardware_frag;
    return (gpu_pipeline_desc){&shader_hardware_vert, fragment, state->variant | masked, true, !state->variant};
}

static bool is_program_ready(const drawing *state, uint32_t program)
{
    graph *frame = state->frame;
    uint32_t masked = program & PROGRAM_MASKED;
    bool ready = graph_is_ready(frame, (gpu_pipeline_desc){&shader_raster_small, .variant = state->variant | program});
    if (state->job->split.hardware)
        return graph_is_ready(frame, hardware_pipeline(state, masked)) && ready;

    for (uint32_t tiles = 0; tiles <= VARIANT_TILES; tiles += VARIANT_TILES)
        ready &= graph_is_ready(frame,
                                (gpu_pipeline_desc){&shader_raster_large, .variant = state->variant | masked | tiles});
    return ready;
}

static bool draws_large(const drawing *state, uint32_t masked)
{
    return (state->params.programs & (1U << masked | 1U << (masked | PROGRAM_DEFORMED))) != 0;
}

static void combine_targets(const drawing *state, graph_pass *pass)
{
    graph_combine_buffer(pass, state->pixels);
    for (uint32_t i = 0; i < state->target_count; i++)
        graph_combine(pass, state->targets[i]);
}

static void write_targets(const drawing *state, graph_pass *pass)
{
    graph_write_buffer(pass, state->pixels);
    for (uint32_t i = 0; i < state->target_count; i++)
        graph_write(pass, state->targets[i]);
}

// A stage reads one list and appends to the next, so the lists order the stages, and one stage's programs overlap.
static graph_pass *add_stage(const drawing *state, const gpu_shader *shader, uint32_t variant, graph_buffer input,
                             graph_buffer output)
{
    graph_pass *pass = graph_compute_variant(state->frame, shader, state->variant | variant);
    scene_bind(pass, state->job->scene);
    graph_read_buffer(pass, input);
    graph_combine_buffer(pass, output);
    return pass;
}

static void dispatch_over(const drawing *state, graph_pass *pass, uint32_t list)
{
    graph_indirect(pass, state->lists.counters, list_offset(list), &state->params, sizeof state->params);
}

static void cull(const drawing *state)
{
    const geometry_lists *lists = &state->lists;
    graph_pass *pass = add_stage(state, &shader_cull_instances, 0, (graph_buffer){0}, lists->chunks);
    graph_dispatch(pass, (uint3){state->params.instance_count, 1, state->job->views.size.z}, &state->params,
                   sizeof state->params);
    dispatch_over(state, add_stage(state, &shader_cull_clusters, 0, lists->chunks, lists->clusters), LIST_CHUNKS);
}

static void raster_small(drawing *state)
{
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        if (state->params.programs >> program & 1U) {
            graph_pass *pass =
                add_stage(state, &shader_raster_small, program, state->lists.clusters, state->lists.large);
            combine_targets(state, pass);
            state->params.first_slot = state->lists.first_slot[program];
            dispatch_over(state, pass, LIST_CLUSTERS + program);
        }
    }
}

static void raster_large(const drawing *state, bool tiles)
{
    const geometry_lists *lists = &state->lists;
    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
        if (!draws_large(state, masked))
            continue;

        graph_pass *pass = add_stage(state, &shader_raster_large, masked | (tiles ? VARIANT_TILES : 0),
                                     tiles ? lists->tiles : lists->large, tiles ? (graph_buffer){0} : lists->tiles);
        graph_read_buffer(pass, lists->large);
        graph_read_buffer(pass, lists->clusters);
        combine_targets(state, pass);
        dispatch_over(state, pass, (tiles ? LIST_TILES : LIST_LARGE) + masked);
    }
}

static void raster_hardware(drawing *state)
{
    graph *frame = state->frame;
    uint3 size = state->job->views.size;
    graph_image depth =
        graph_image_create(frame, "drawn_depth", (gpu_bitmap_desc){GPU_DEPTH32F, size, 1, GPU_BITMAP_ATTACHMENT});
    graph_image ids = {0};
    if (!state->variant)
        ids = graph_image_create(frame, "drawn_ids", (gpu_bitmap_desc){GPU_R32UI, size, 1, GPU_BITMAP_ATTACHMENT});

    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
        if (!draws_large(state, masked))
            continue;

        graph_pass *pass = graph_draw(frame, hardware_pipeline(state, masked), depth, ids);
        scene_bind(pass, state->job->scene);
        graph_read_buffer(pass, state->lists.large);
        graph_read_buffer(pass, state->lists.clusters);
        graph_indirect(pass, state->lists.counters, list_offset(LIST_LARGE + masked) + offsetof(gpu_list, draw),
                       &state->params, sizeof state->params);
    }

    graph_pass *pass = graph_compute_variant(frame, &shader_merge, state->variant);
    write_targets(state, pass);
    state->params.drawn_depth = graph_sample(pass, depth);
    state->params.drawn_ids = graph_sample(pass, ids);
    graph_dispatch(pass, size, &state->params, sizeof state->params);
}

// False if some of the scene was left out.
static bool draw(drawing *state)
{
    const geometry_job *job = state->job;
    bool is_whole = true;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        if (job->scene->source->census.clusters[program] > 0) {
            bool ready = is_program_ready(state, program);
            state->params.programs |= (uint32_t)ready << program;
            is_whole &= ready;
        }
    }
    if (state->params.programs == 0)
        return is_whole;

    state->lists = geometry_lists_create(state->frame, job);
    state->params.counters = graph_address(state->lists.counters);
    state->params.clusters = graph_address(state->lists.clusters);
    cull(state);
    raster_small(state);
    if (job->split.hardware) {
        raster_hardware(state);
    } else {
        raster_large(state, false);
        raster_large(state, true);
    }
    return is_whole;
}

static drawing begin_drawing(graph *frame, const geometry_job *job)
{
    return (drawing){.frame = frame,
                     .job = job,
                     .params = {.scene = job->scene->tables,
                                .views = job->views.views,
                                .size = {job->views.size.x, job->views.size.y},
                                .instance_count = job->scene->source->instance_table.count,
                                .small_px = job->split.small_px}};
}

visibility geometry_draw(graph *frame, const geometry_job *job)
{
    uint3 size = job->views.size;
    uint64_t bytes = (uint64_t)size.x * size.y * size.z * sizeof(uint64_t);
    drawing state = begin_drawing(frame, job);
    state.pixels = graph_buffer_create(frame, "visibility", bytes);
    state.params.pixels = graph_address(state.pixels);

    graph_clear_buffer(frame, state.pixels, bytes);
    draw(&state);
    return (visibility){state.pixels, state.lists.clusters};
}

bool geometry_draw_depth(graph *frame, const geometry_job *job, const graph_image *targets, uint32_t target_count)
{
    drawing state = begin_drawing(frame, job);
    state.variant = VARIANT_DEPTH_ONLY;
    state.targets = targets;
    state.target_count = target_count;

    uint3 size = job->views.size;
    graph_pass *pass = graph_compute_variant(frame, &shader_clear_depth, state.variant);
    write_targets(&state, pass);
    graph_dispatch(pass, (uint3){size.x, divide_up(size.y, CLEAR_ROWS_PER_THREAD), size.z}, &state.params,
                   sizeof state.params);
    return draw(&state);
}
