#version 460
// Lists each tile for every user's shader that shows in it.
#include "gpu/prelude.glsl"

#include "features/resolve/user_planes.glsl"

const uint SHADER_WORDS = MOST_SHADERS / 32;

shared uint shaders_in_tile[SHADER_WORDS];

void main()
{
    user_material_job job = params.job.at[0];
    uint word = gl_LocalInvocationIndex;
    if (word < SHADER_WORDS)
        shaders_in_tile[word] = 0;
    barrier();

    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    for (uint plane = 0; plane < job.plane_count && all(lessThan(pixel.xy, job.size.xy)); plane++) {
        uint shader = shader_of(take_plane(job, pixel, plane));
        if (shader < MOST_SHADERS && (shaders_in_tile[shader / 32] >> shader % 32 & 1) == 0)
            atomicOr(shaders_in_tile[shader / 32], 1u << shader % 32);
    }
    barrier();

    uvec3 tile = gl_WorkGroupID;
    for (uint left = word < SHADER_WORDS ? shaders_in_tile[word] : 0; left != 0; left &= left - 1) {
        gpu_list_pointer list = SKIP(gpu_list, params.tiles, word * 32 + findLSB(left));
        uvec2_pointer(list.at[0].items).at[list_reserve(list, 1)] = uvec2(tile.x | tile.y << 16, tile.z);
    }
}
