// The culling passes.
#include "features/geometry/drawing.h"

extern const gpu_shader shader_cull_tree, shader_cull_instances, shader_cull_clusters;

static graph_pass *add_cull(const drawing *state, const gpu_shader *shader, graph_buffer input, graph_buffer output)
{
    // The first phase marks, in the list that it reads, what it leaves for the second.
    graph_pass *pass = drawing_add_stage(state, shader, 0, (graph_buffer){0}, output);
    graph_write_buffer(pass, input);
    graph_combine_buffer(pass, state->lists.clusters);
    graph_read_buffer(pass, state->job->scene->space.boxes);
    graph_read_buffer(pass, state->occluders);
    graph_read_buffer(pass, state->maps.tiles);
    return pass;
}

// Light passes through glass, so it casts no shadow.
static uint32_t skipped_flags(const drawing *state)
{
    if (state->variant == VARIANT_DEPTH_ONLY)
        return INSTANCE_GLASS;
    return state->variant == 0 && state->job->layer_count > 0 ? INSTANCE_NEVER_SOLID : 0;
}

void cull_phase(const drawing *state)
{
    const geometry_job *job = state->job;
    const geometry_lists *lists = &state->lists;
    const tree_frame *space = &job->scene->space;
    cull_params params = {.scene = job->scene->tables,
                          .tree = space->tables,
                          .nodes = space->nodes,
                          .views = job->views.views,
                          .occluders = graph_address(state->occluders),
                          .maps = state->maps.maps,
                          .counters = graph_address(lists->counters),
                          .clusters = graph_address(lists->clusters),
                          .programs = state->programs,
                          .phase = state->phase,
                          .error_px = job->error_px,
                          .skipped = skipped_flags(state)};

    if (state->phase == 0)
        graph_dispatch(add_cull(state, &shader_cull_tree, (graph_buffer){0}, lists->visits),
                       (uint3){space->node_count * BRANCH_WIDTH, 1, job->views.size.z}, &params, sizeof params);
    graph_indirect(add_cull(state, &shader_cull_instances, lists->visits, lists->chunks), lists->counters,
                   list_offset(LIST_VISITS, 0), &params, sizeof params);
    graph_indirect(add_cull(state, &shader_cull_clusters, lists->chunks, (graph_buffer){0}), lists->counters,
                   list_offset(LIST_CHUNKS, 0), &params, sizeof params);
}
