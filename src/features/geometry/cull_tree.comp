#version 460
// One group for each node of the spatial tree in each view: lists its leaves that lie in the view.
#include "gpu/prelude.glsl"

#include "features/geometry/cull.glsl"

layout(local_size_x = BRANCH_WIDTH) in;

void main()
{
    uint view = gl_WorkGroupID.z;
    uint node = params.nodes.at[gl_WorkGroupID.x];
    gpu_branch_pointer branch = SKIP(gpu_branch, params.tree.branches, node);
    if (gl_LocalInvocationIndex >= branch.at[0].count || judge_branch(view, node) == DRAW_NEVER)
        return;

    uint leaf = branch.at[0].children[gl_LocalInvocationIndex];
    uint verdict = judge_branch(view, leaf);
    if (verdict == DRAW_NEVER)
        return;

    gpu_list_pointer list = list_at(LIST_VISITS);
    uint place = list_append(list, 1);
    uint waiting = verdict == DRAW_LATER ? ~0u : 0;
    if (place < list.at[0].capacity)
        leaf_visit_pointer(list.at[0].items).at[place] = leaf_visit(leaf, view, uint[](waiting, waiting));
}
