// The culling passes.
#include "features/geometry/drawing.h"

#include <string.h>

extern const gpu_shader shader_cull_tree, shader_cull_instances, shader_cull_clusters, shader_pyramid;

void occlusion_history_free(occlusion_history *history, gpu *device)
{
    gpu_buffer_destroy(device, &history->pyramid);
    *history = (occlusion_history){0};
}

static uint3 pyramid_tiles(uint3 size)
{
    return (uint3){divide_up(size.x, PYRAMID_TILE_PX), divide_up(size.y, PYRAMID_TILE_PX), size.z};
}

graph_buffer occluders_prepare(graph *frame, const geometry_job *job)
{
    gpu *device = graph_device(frame);
    uint3 size = job->views.size;
    uint3 tiles = pyramid_tiles(size);
    uint64_t bytes = (uint64_t)tiles.x * tiles.y * PYRAMID_TEXELS_PER_TILE * sizeof(uint32_t);
    gpu_occluders *occluders = graph_scratch(frame, size.z, sizeof *occluders);

    for (uint32_t i = 0; occluders && i < size.z; i++) {
        const occluded_view *view = &job->occluded[i];
        occlusion_history *history = view->history;
        if (history->pyramid.size > 0 && memcmp(&history->shape.size, &view->shape->size, sizeof(uint2)) == 0) {
            view_clip_rows(&history->shape, view->shape->position, GLMS_VEC2_ZERO, occluders[i].clip_from_eye);
        } else {
            occlusion_history_free(history, device);
            if (!gpu_buffer_create(device, GPU_MEMORY_DEVICE, bytes, &history->pyramid))
                graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for a view's depth pyramid");
        }
        history->shape = *view->shape;
        occluders[i].pyramid = history->pyramid.address;
    }
    return graph_buffer_with(frame, occluders, size.z * sizeof *occluders);
}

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
                          .error_px = job->error_px};

    if (state->phase == 0)
        graph_dispatch(add_cull(state, &shader_cull_tree, (graph_buffer){0}, lists->visits),
                       (uint3){space->node_count * BRANCH_WIDTH, 1, job->views.size.z}, &params, sizeof params);
    graph_indirect(add_cull(state, &shader_cull_instances, lists->visits, lists->chunks), lists->counters,
                   list_offset(LIST_VISITS, 0), &params, sizeof params);
    graph_indirect(add_cull(state, &shader_cull_clusters, lists->chunks, (graph_buffer){0}), lists->counters,
                   list_offset(LIST_CHUNKS, 0), &params, sizeof params);
}

void pyramid_build(const drawing *state)
{
    uint3 size = state->job->views.size;
    uint3 tiles = pyramid_tiles(size);
    graph_pass *pass = graph_compute(state->frame, &shader_pyramid);
    const uint32_t *group = shader_pyramid.group_size;
    GRAPH_DISPATCH(pass, ((uint3){tiles.x * group[0], tiles.y * group[1], tiles.z}), pyramid_params,
                   .pixels = graph_read_buffer(pass, state->pixels),
                   .occluders = graph_write_buffer(pass, state->occluders), .size = {size.x, size.y});
}
