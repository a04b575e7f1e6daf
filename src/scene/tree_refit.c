// Keeps the tree's boxes fitted.
#include "scene/tree.h"

#include "shading/list_shared.h"

extern const gpu_shader shader_refit;

static void keep_boxes(tree *space, graph *frame)
{
    gpu *device = graph_device(frame);
    bool is_lost = space->failures != graph_failures(frame);
    space->failures = graph_failures(frame);
    if (space->boxes.size < space->branch_table.count * sizeof(gpu_box)) {
        is_lost = true;
        gpu_buffer_destroy(device, &space->boxes);
        if (!gpu_buffer_create(device, GPU_MEMORY_DEVICE, space->branch_table.capacity * sizeof(gpu_box),
                               &space->boxes))
            graph_fail(frame, QL_ERROR_MEMORY, "the device has no memory for the spatial tree");
    }
    for (uint32_t branch = 0; is_lost && branch < space->branches.slots.count; branch++)
        tree_make_stale_for(space, branch, FOR_CULLING);
}

// Fits the stale leaves, which makes their nodes stale; or fits those.
static void refit_level(tree *space, graph *frame, uint32_t level, refit_params params, graph_buffer uploads,
                        graph_buffer boxes)
{
    uint32_t *listed;
    uint32_t candidates = space->stale[FOR_CULLING].count;
    params.stale = graph_constants_mapped(frame, candidates * sizeof *listed, (void **)&listed);
    for (uint32_t i = 0; listed && i < candidates; i++) {
        uint32_t branch = space->stale[FOR_CULLING].items[i];
        uint32_t parent = space->links.items[branch].parent;
        if (!pool_is_live(&space->branches, branch) || (parent == NO_INDEX) != (level == REFIT_NODES))
            continue;

        listed[params.stale_count++] = branch;
        if (parent != NO_INDEX)
            tree_make_stale_for(space, parent, FOR_CULLING);
    }
    if (params.stale_count == 0)
        return;

    graph_pass *pass = graph_compute_variant(frame, &shader_refit, level);
    graph_read_buffer(pass, uploads);
    graph_write_buffer(pass, boxes);
    graph_dispatch(pass, list_threads(params.stale_count, BRANCH_WIDTH), &params, sizeof params);
}

tree_frame tree_refit(tree *space, graph *frame, gpu_scene tables, graph_buffer uploads)
{
    keep_boxes(space, frame);
    tree_frame fitted = {.tables = {table_upload(&space->branch_table, frame, uploads), space->boxes.address},
                         .boxes = graph_buffer_import(frame, &space->boxes),
                         .nodes = graph_constants(frame, space->nodes.items, space->nodes.count * sizeof(uint32_t)),
                         .node_count = space->nodes.count,
                         .branch_count = space->branches.slots.count};

    for (uint32_t level = REFIT_LEAVES; level <= REFIT_NODES && space->stale[FOR_CULLING].count > 0; level++)
        refit_level(space, frame, level, (refit_params){tables, .tree = fitted.tables}, uploads, fitted.boxes);
    tree_clear_stale(space, FOR_CULLING);
    return fitted;
}
