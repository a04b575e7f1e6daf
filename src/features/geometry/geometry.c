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
    const scene *world = job->scene->source;
    const scene_census *census = state->variant == VARIANT_LAYERS ? &world->layered : &world->census;
    bool is_whole = true;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        if (census->slots[program] > 0) {
            bool ready = raster_is_ready(state, program);
            state->programs |= (uint32_t)ready << program;
            state->large_lists |= (uint32_t)ready << (program & PROGRAM_MASKED);
            is_whole &= ready;
        }
    }
    if (census->slots[BIN_USER] > 0)
        is_whole &= user_rasters_open(state);
    if (state->programs == 0)
        return is_whole;

    const char *name = state->variant == VARIANT_LAYERS ? "layer_clusters"
                       : state->variant                 ? "casters"
                                                        : "visible_clusters";
    state->lists = geometry_lists_create(state->frame, job, census, name);
    user_rasters_make_lists(state);
    cull_phase(state);
    raster_phase(state);

    if (job->occluded) {
        history_keep(state, state);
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

// Draws for the cameras of `whole`, at 1 / `shrink` of their size. `rehearsal` is the drawing before, or all zero.
static drawing draw_cameras(graph *frame, const geometry_job *whole, const geometry_job *job, uint32_t shrink,
                            const drawing *rehearsal)
{
    drawing state = {.frame = frame, .job = job};
    if (job->occluded)
        state.occluders = history_open(frame, whole, shrink, rehearsal->job != NULL);
    if (rehearsal->job)
        history_keep(rehearsal, &state);

    state.pixels = cleared_buffer(frame, shrink > 1 ? "rehearsal" : "visibility", job->views.size, sizeof(uint64_t));
    if (job->is_traced)
        state.extras = cleared_buffer(frame, "traces", job->views.size, sizeof(pixel_trace));
    draw(&state);
    for (uint32_t i = 0; job->occluded && state.programs == 0 && i < job->views.size.z; i++)
        job->occluded[i].history->shape = (view_shape){0}; // Nothing filled the pyramid.
    return state;
}

// The hardware cannot keep lists, so compute draws everything. What is solid has been drawn, so there is one phase.
static void draw_layers(const drawing *solid, visibility *seen)
{
    geometry_job job = *solid->job;
    job.views.size.z /= seen->samples;
    job.split = (raster_split){LARGEST_SMALL_PX, false};
    job.demand = job.layer_demand;
    job.occluded = NULL;
    job.is_traced = false;

    graph_section(solid->frame, "layers");
    drawing state = {
        solid->frame,
        &job,
        VARIANT_LAYERS,
        .occluders = solid->programs ? solid->occluders : (graph_buffer){0},
        .pixels = solid->pixels,
        .extras = cleared_buffer(solid->frame, "layers", job.views.size, (job.layer_count + 1) * sizeof(uint64_t))};
    draw(&state);
    seen->layers = state.extras;
    seen->layer_clusters = state.lists.clusters;
    seen->layer_count = job.layer_count;
}

visibility geometry_draw(graph *frame, const geometry_job *job)
{
    // The first rehearsal draws what is hidden too, so it must be tiny. The second finds the edges that it missed.
    const uint32_t least_shrink = CLAMP(MAX(job->views.size.x, job->views.size.y) / 80, 4, 16);
    const uint32_t shrinks[] = {4 * least_shrink, least_shrink};
    const float errors_px[] = {16, 4}; // At full size. With more, a wall of small parts has holes.
    geometry_job rehearsals[COUNT_OF(shrinks)];
    size_t rehearsal_count = history_needs_rehearsal(job) ? COUNT_OF(shrinks) : 0;

    drawing state = {0};
    for (size_t i = 0; i < rehearsal_count; i++) {
        rehearsals[i] = *job;
        rehearsals[i].views = history_shrink_views(frame, job, shrinks[i]);
        rehearsals[i].error_px = errors_px[i] / (float)shrinks[i];
        state = draw_cameras(frame, job, &rehearsals[i], shrinks[i], &state);
    }
    state = draw_cameras(frame, job, job, 1, &state);
    visibility seen = {state.pixels, state.lists.clusters, state.extras, .samples = MAX(job->samples, 1)};
    if (job->layer_count > 0 && job->scene->source->layered.total > 0)
        draw_layers(&state, &seen);
    return seen;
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
