#version 460
// Lists the tiles of each block that holds a glossy pixel, a thread to each tile. A block with only wide lobes is
// listed as one coarse tile. If there is any, it also asks for the pyramid.
#include "gpu/prelude.glsl"

#include "features/reflections/texels.glsl"

const uint HAS_GLOSS = 1, HAS_NARROW_LOBE = 2;

shared uint kinds_in_tiles[REFLECTION_TILE * REFLECTION_TILE];

uint survey_tile(gpu_view view, uvec3 tile)
{
    uvec2 first = tile.xy * REFLECTION_TILE * params.stride_px;
    uvec2 end = min(first + REFLECTION_TILE * params.stride_px, view.size);

    // A row's loads do not wait for each other.
    uint kinds = 0;
    for (uint x = first.x; x < end.x; x += REFLECTION_TILE) {
        for (uint y = first.y; y < end.y && kinds < HAS_NARROW_LOBE; y++) {
            [[unroll]] for (uint i = 0; i < REFLECTION_TILE; i++)
            {
                uvec2 lobe = words_at(params.lobes, ivec3(min(x + i, end.x - 1), y, tile.z));
                uint kind = shares_rays(view, unpack_roughness(lobe.x)) ? HAS_GLOSS : HAS_GLOSS | HAS_NARROW_LOBE;
                kinds |= lobe.y != 0 ? kind : 0;
            }
        }
    }
    return kinds;
}

void main()
{
    uvec3 tile = gl_GlobalInvocationID;
    uint own = gl_LocalInvocationIndex;
    uint kinds = kinds_in_tiles[own] = survey_tile(params.views.at[gl_WorkGroupID.z], tile);
    barrier();
    if (params.stride_px == 1)
        kinds |= kinds_in_tiles[own ^ 1] | kinds_in_tiles[own ^ REFLECTION_TILE] |
                 kinds_in_tiles[own ^ (REFLECTION_TILE + 1)];

    bool is_coarse = kinds == HAS_GLOSS;
    if (kinds == 0 || !is_inside(ivec3(tile * REFLECTION_TILE)) || (is_coarse && (tile.x | tile.y) % 2 != 0))
        return;

    gpu_list_pointer list = SKIP(gpu_list, params.work, WORK_TILES);
    uint place = list_append(list, 1);
    uvec2_pointer(list.at[0].items).at[place] = uvec2(tile.x | tile.y << 16, 2 * tile.z + uint(is_coarse));
    if (place == 0)
        params.work.at[WORK_PYRAMID].groups.z = gl_NumWorkGroups.z;
}
