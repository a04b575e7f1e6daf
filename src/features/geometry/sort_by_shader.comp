#version 460
// Hands each slot of BIN_USER, whole clusters or pieces, to the list of its material's shader.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "shading/list.glsl"

layout(local_size_x = SORTED_SLOTS_PER_GROUP) in;

void main()
{
    const bool takes_pieces = (variant & VARIANT_PIECES) != 0;
    const uint kind = takes_pieces ? LIST_PIECES : LIST_CLUSTERS;
    uint place = list_group() * SORTED_SLOTS_PER_GROUP + gl_LocalInvocationIndex;
    if (place >= list_length(list_at(kind + BIN_USER)))
        return;

    uint slot = slot_of(kind, BIN_USER, place);
    uint material = params.scene.instances.at[params.clusters.at[slot].instance].material;
    uint shader = material_shading(params.scene, material).at[0].shader;
    gpu_list_pointer list =
        SKIP(gpu_list, params.user_lists, USER_LIST(shader, params.phase, takes_pieces ? USER_PIECES : USER_CLUSTERS));

    // A shader whose pipelines are not ready has no room.
    place = subgroupMin(shader) == subgroupMax(shader) ? list_append(list, 1) : list_reserve(list, 1);
    if (place < list.at[0].capacity)
        uint_pointer(list.at[0].items).at[place] = slot;
}
