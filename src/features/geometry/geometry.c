// The geometry passes, in order.
#include "features/geometry/drawing.h"

graph_pass *drawing_add_stage(const drawing *state, const gpu_shader *shader, uint32_t variant, graph_buffer input,
                              graph_buffer output)
{
    graph_pass *pass = graph_compute_variant(state->frame, shader, state->variant | variant);
    scene_bind(pass, state->job->scene);
    graph_read_buffer(pass, input);
    graph_combine_buffer(pass, output);
    return pass;
}

// False if some of the scene was left out.
static bool draw(drawing *state)
{
    const geometry_job *job = state->job;
    bool is_whole = true;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        if (job->scene->source->census.slots[program] > 0) {
            bool ready = raster_is_ready(state, program);
            state->programs |= (uint32_t)ready << program;
            is_whole &= ready;
        }
    }
    if (state->programs == 0)
        return is_whole;

    state->lists = geometry_lists_create(state->frame, job, state->variant ? "casters" : "visible_clusters");
    if (job->occluded)
        state->occluders = occluders_prepare(state->frame, job);
    cull_phase(state);
    raster_phase(state);

    if (job->occluded) {
        pyramid_build(state);
        state->phase = 1;
        cull_phase(state);
        raster_phase(state);
    }
    return is_whole;
}

static graph_buffer cleared_buffer(graph *frame, const char *name, uint3 size, size_t pixel_bytes)
{
    uint64_t bytes = (uint64_t)size.x * size.y * size.z * pixel_bytes;
    graph_buffer buffer = graph_buffer_create(frame, name, bytes);
    graph_clear_buffer(frame, buffer, bytes);
    return buffer;
}

visibility geometry_draw(graph *frame, const geometry_job *job)
{
    drawing state = {frame, job, .pixels = cleared_buffer(frame, "visibility", job->views.size, sizeof(uint64_t))};
    if (job->is_traced)
        state.traces = cleared_buffer(frame, "traces", job->views.size, sizeof(pixel_trace));
    draw(&state);
    return (visibility){state.pixels, state.lists.clusters, state.traces};
}

bool geometry_draw_casters(graph *frame, const geometry_job *job, const stale_maps *maps)
{
    geometry_job part = *job;
    part.split = (raster_split){LARGEST_SMALL_PX, false};
    bool is_whole = true;
    for (uint32_t first = 0; first < maps->count; first += VISIBLE_MOST_VIEWS) {
        drawing state = {frame, &part, VARIANT_DEPTH_ONLY, .maps = *maps};
        state.maps.maps += first * sizeof(gpu_shadow_map);
        part.views =
            (view_array){maps->views + first * sizeof(gpu_view), {0, 0, MIN(maps->count - first, VISIBLE_MOST_VIEWS)}};
        is_whole &= draw(&state);
    }
    return is_whole;
}
