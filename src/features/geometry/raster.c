// The raster passes.
#include "features/geometry/drawing.h"

extern const gpu_shader shader_raster_small, shader_raster_large, shader_merge, shader_hardware_vert,
    shader_hardware_frag;

static uint32_t traced(const drawing *state)
{
    return state->job->is_traced ? VARIANT_TRACED : 0;
}

static gpu_pipeline_desc hardware_pipeline(uint32_t masked)
{
    return (gpu_pipeline_desc){&shader_hardware_vert, &shader_hardware_frag, masked, .draws = true, .writes_id = true};
}

uint32_t raster_variant(const drawing *state)
{
    return state->variant | traced(state);
}

bool raster_both_are_ready(graph *frame, const gpu_shader *shader, uint32_t variant, uint32_t option)
{
    return GRAPH_ARE_READY(frame, {shader, .variant = variant}, {shader, .variant = variant | option});
}

bool raster_large_is_ready(const drawing *state, uint32_t masked)
{
    if (state->job->split.hardware)
        return graph_is_ready(state->frame, hardware_pipeline(masked));
    return raster_both_are_ready(state->frame, &shader_raster_large, raster_variant(state) | masked, VARIANT_TILES);
}

static uint32_t small_variant(const drawing *state, uint32_t program)
{
    bool has_plants = program & PROGRAM_DEFORMED && state->job->scene->source->census.plants > 0;
    return raster_variant(state) | program | (has_plants ? VARIANT_PLANTS : 0);
}

bool raster_is_ready(const drawing *state, uint32_t program)
{
    bool for_small =
        raster_both_are_ready(state->frame, &shader_raster_small, small_variant(state, program), VARIANT_PIECES);
    return raster_large_is_ready(state, program & PROGRAM_MASKED) && for_small;
}

raster_params raster_params_of(const drawing *state)
{
    const geometry_job *job = state->job;
    return (raster_params){.scene = job->scene->tables,
                           .views = job->views.views,
                           .counters = graph_address(state->lists.counters),
                           .clusters = graph_address(state->lists.clusters),
                           .pixels = graph_address(state->pixels),
                           .extras = graph_address(state->extras),
                           .maps = state->maps.maps,
                           .size = {job->views.size.x, job->views.size.y},
                           .phase = state->phase,
                           .small_px = job->split.small_px,
                           .user_lists = graph_address(state->users.counters),
                           .layer_count = job->layer_count,
                           .plane_pixels = job->views.size.x * job->views.size.y * job->views.size.z};
}

static bool draws_large(const drawing *state, uint32_t masked)
{
    return state->large_lists >> masked & 1U;
}

void raster_bind_targets(const drawing *state, graph_pass *pass)
{
    graph_combine_buffer(pass, state->pixels);
    graph_combine_buffer(pass, state->extras);
    graph_combine_buffer(pass, state->maps.tiles);
    for (uint32_t i = 0; i < state->maps.image_count; i++)
        graph_combine(pass, state->maps.images[i]);
}

static void draw_list(const drawing *state, graph_pass *pass, uint32_t list)
{
    if (state->variant == VARIANT_DEPTH_ONLY)
        graph_expect_slow(pass);
    raster_bind_targets(state, pass);
    raster_params params = raster_params_of(state);
    graph_indirect(pass, state->lists.counters, list_offset(list, state->phase), &params, sizeof params);
}

// Here and below the masked come first, since their last threads take longest, and the others then fill the device.
static void raster_small(const drawing *state, bool pieces)
{
    const geometry_lists *lists = &state->lists;
    for (uint32_t program = RASTER_PROGRAMS; program-- > 0;) {
        uint32_t variant = small_variant(state, program) | (pieces ? VARIANT_PIECES : 0);
        if (state->programs >> program & 1U)
            draw_list(state, drawing_add_stage(state, &shader_raster_small, variant, lists->clusters, lists->large),
                      (pieces ? LIST_PIECES : LIST_CLUSTERS) + program);
    }
}

static void raster_large(const drawing *state, bool tiles)
{
    const geometry_lists *lists = &state->lists;
    for (uint32_t masked = PROGRAM_MASKED + 1; masked-- > 0;) {
        if (!draws_large(state, masked))
            continue;

        graph_pass *pass =
            drawing_add_stage(state, &shader_raster_large, masked | traced(state) | (tiles ? VARIANT_TILES : 0),
                              tiles ? lists->tiles : lists->large, tiles ? (graph_buffer){0} : lists->tiles);
        graph_read_buffer(pass, lists->large);
        graph_read_buffer(pass, lists->clusters);
        draw_list(state, pass, (tiles ? LIST_TILES : LIST_LARGE) + masked);
    }
}

static void raster_hardware(const drawing *state)
{
    graph *frame = state->frame;
    raster_params params = raster_params_of(state);
    uint3 size = state->job->views.size;
    graph_image depth =
        graph_image_create(frame, "drawn_depth", (gpu_bitmap_desc){GPU_DEPTH32F, size, 1, GPU_BITMAP_ATTACHMENT});
    graph_image ids =
        graph_image_create(frame, "drawn_ids", (gpu_bitmap_desc){GPU_R32UI, size, 1, GPU_BITMAP_ATTACHMENT});

    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
        if (!draws_large(state, masked))
            continue;

        graph_pass *pass = graph_draw(frame, hardware_pipeline(masked), depth, ids);
        scene_bind(pass, state->job->scene);
        graph_read_buffer(pass, state->lists.large);
        graph_read_buffer(pass, state->lists.clusters);
        graph_indirect(pass, state->lists.counters,
                       list_offset(LIST_LARGE + masked, state->phase) + offsetof(gpu_list, draw), &params,
                       sizeof params);
    }

    graph_pass *pass = graph_compute_variant(frame, &shader_merge, traced(state));
    GRAPH_DISPATCH(pass, size, merge_params, .pixels = graph_write_buffer(pass, state->pixels),
                   .traces = graph_write_buffer(pass, state->extras), .size = {size.x, size.y},
                   .drawn_depth = graph_sample(pass, depth), .drawn_ids = graph_sample(pass, ids));
}

void raster_phase(const drawing *state)
{
    user_rasters_sort(state);
    raster_small(state, false);
    raster_small(state, true);
    user_rasters_draw(state, USER_CLUSTERS);
    user_rasters_draw(state, USER_PIECES);

    bool is_hardware = state->job->split.hardware;
    user_rasters_draw(state, USER_LARGE);
    if (!is_hardware)
        raster_large(state, false);
    user_rasters_draw(state, USER_TILES);
    if (!is_hardware)
        raster_large(state, true);
    else if (state->large_lists != 0)
        raster_hardware(state);
}
