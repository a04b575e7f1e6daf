#version 460
// Lists the tiles that hold a glossy pixel, a thread to each. If there is any, it also asks for the pyramid.
#include "gpu/prelude.glsl"

#include "features/reflections/texels.glsl"

void main()
{
    uvec3 tile = gl_GlobalInvocationID;
    uvec2 size = params.views.at[gl_WorkGroupID.z].size;
    uvec2 first = tile.xy * REFLECTION_TILE * params.stride_px;
    uvec2 end = min(first + REFLECTION_TILE * params.stride_px, size);

    // A row's loads do not wait for each other.
    uint weights = 0;
    for (uint x = first.x; x < end.x; x += REFLECTION_TILE) {
        for (uint y = first.y; y < end.y && weights == 0; y++) {
            [[unroll]] for (uint i = 0; i < REFLECTION_TILE; i++)
            {
                weights |= words_at(params.lobes, ivec3(min(x + i, end.x - 1), y, tile.z)).y;
            }
        }
    }
    if (weights == 0)
        return;

    gpu_list_pointer list = SKIP(gpu_list, params.work, WORK_TILES);
    uint place = list_append(list, 1);
    uvec2_pointer(list.at[0].items).at[place] = uvec2(tile.x | tile.y << 16, tile.z);
    if (place == 0)
        params.work.at[WORK_PYRAMID].groups.z = gl_NumWorkGroups.z;
}
