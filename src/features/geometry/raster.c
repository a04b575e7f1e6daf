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

// Asks for both, so that they are made side by side.
static bool are_both_ready(const drawing *state, const gpu_shader *shader, uint32_t variant, uint32_t option)
{
    variant |= state->variant | traced(state);
    bool without = graph_is_ready(state->frame, (gpu_pipeline_desc){shader, .variant = variant});
    return graph_is_ready(state->frame, (gpu_pipeline_desc){shader, .variant = variant | option}) && without;
}

bool raster_is_ready(const drawing *state, uint32_t program)
{
    uint32_t masked = program & PROGRAM_MASKED;
    bool for_small = are_both_ready(state, &shader_raster_small, program, VARIANT_PIECES);
    bool for_large = state->job->split.hardware ? graph_is_ready(state->frame, hardware_pipeline(masked))
                                                : are_both_ready(state, &shader_raster_large, masked, VARIANT_TILES);
    return for_small && for_large;
}

static raster_params params_of(const drawing *state)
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
                           .layer_count = job->layer_count,
                           .plane_pixels = job->views.size.x * job->views.size.y * job->views.size.z};
}

static bool draws_large(const drawing *state, uint32_t masked)
{
    return (state->programs & (1U << masked | 1U << (masked | PROGRAM_DEFORMED))) != 0;
}

static void draw_list(const drawing *state, graph_pass *pass, uint32_t list)
{
    graph_combine_buffer(pass, state->pixels);
    graph_combine_buffer(pass, state->extras);
    graph_combine_buffer(pass, state->maps.tiles);
    for (uint32_t i = 0; i < state->maps.image_count; i++)
        graph_combine(pass, state->maps.images[i]);

    raster_params params = params_of(state);
    graph_indirect(pass, state->lists.counters, list_offset(list, state->phase), &params, sizeof params);
}

static void raster_small(const drawing *state, bool pieces)
{
    const geometry_lists *lists = &state->lists;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        uint32_t variant = program | traced(state) | (pieces ? VARIANT_PIECES : 0);
        if (state->programs >> program & 1U)
            draw_list(state, drawing_add_stage(state, &shader_raster_small, variant, lists->clusters, lists->large),
                      (pieces ? LIST_PIECES : LIST_CLUSTERS) + program);
    }
}

static void raster_large(const drawing *state, bool tiles)
{
    const geometry_lists *lists = &state->lists;
    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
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
    raster_params params = params_of(state);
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
    graph_write_buffer(pass, state->pixels);
    graph_write_buffer(pass, state->extras);
    params.drawn_depth = graph_sample(pass, depth);
    params.drawn_ids = graph_sample(pass, ids);
    graph_dispatch(pass, size, &params, sizeof params);
}

void raster_phase(const drawing *state)
{
    raster_small(state, false);
    raster_small(state, true);
    if (state->job->split.hardware) {
        raster_hardware(state);
    } else {
        raster_large(state, false);
        raster_large(state, true);
    }
}
