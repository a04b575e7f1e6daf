#version 460
// Fits a box round each stale branch of the spatial tree, with a thread for each child.
#include "gpu/prelude.glsl"

#include "scene/bounds.glsl"
#include "scene/tree_shared.h"
#include "shading/list.glsl"

layout(local_size_x = BRANCH_WIDTH) in;
PARAMETERS(refit_params);

shared vec3 lows[BRANCH_WIDTH];
shared vec3 highs[BRANCH_WIDTH];
shared uint flag_sets[BRANCH_WIDTH];

gpu_box box_of(uint child)
{
    if (variant == REFIT_NODES)
        return params.tree.boxes.at[child];

    gpu_instance instance = params.scene.instances.at[child];
    pose in_cell;
    in_cell.eye_from_mesh = instance.placement.cell_from_mesh;
    volume bounds = instance_volume(instance, params.scene.meshes.at[instance.mesh], in_cell);
    vec3 half_size = vec3(volume_reach(bounds, vec3(1, 0, 0)), volume_reach(bounds, vec3(0, 1, 0)),
                          volume_reach(bounds, vec3(0, 0, 1)));
    return gpu_box(instance.placement.cell, bounds.centre, half_size, instance.placement.flags, uvec2(0));
}

void main()
{
    if (list_group() >= params.stale_count)
        return;

    uint index = params.stale.at[list_group()];
    gpu_branch_pointer branch = SKIP(gpu_branch, params.tree.branches, index);
    uint first_child = branch.at[0].children[0];
    ivec3 cell = variant == REFIT_NODES ? params.tree.boxes.at[first_child].cell
                                        : params.scene.instances.at[first_child].placement.cell;

    gpu_box box = box_of(branch.at[0].children[min(gl_LocalInvocationIndex, branch.at[0].count - 1)]);
    vec3 centre = vec3(box.cell - cell) * CELL_M + box.centre;
    vec3 half_size = box.half_size + VOLUME_ROUNDING * (abs(centre) + abs(box.centre) + box.half_size);
    vec3 low = subgroupMin(centre - half_size);
    vec3 high = subgroupMax(centre + half_size);
    uint flags = subgroupOr(box.flags);
    if (subgroupElect()) {
        flag_sets[gl_SubgroupID] = flags;
        lows[gl_SubgroupID] = low;
        highs[gl_SubgroupID] = high;
    }
    barrier();

    if (gl_LocalInvocationIndex == 0) {
        for (uint i = 0; i < gl_NumSubgroups; i++) {
            low = min(low, lows[i]);
            high = max(high, highs[i]);
            flags |= flag_sets[i];
        }
        params.tree.boxes.at[index] = gpu_box(cell, (low + high) / 2, (high - low) / 2, flags, uvec2(0));
    }
}
