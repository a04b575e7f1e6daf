#version 460
// Merges what the hardware drew into what the compute rasteriser drew.
#include "gpu/prelude.glsl"

#include "features/geometry/geometry_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(merge_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    float depth = texelFetch(textures[params.drawn_depth], pixel, 0).x;
    uint place = (pixel.z * params.size.y + pixel.y) * params.size.x + pixel.x;
    if (!(depth > 0) || uint_pointer(params.pixels).at[2 * place + 1] > floatBitsToUint(depth))
        return;

    if ((variant & VARIANT_TRACED) != 0)
        atomicMax(params.traces.at[place].nearest, packUint2x32(uvec2(DRAWN_BY_HARDWARE, floatBitsToUint(depth))));
    uint id = texelFetch(uint_textures[params.drawn_ids], pixel, 0).x;
    params.pixels.at[place] = packUint2x32(uvec2(id, floatBitsToUint(depth)));
}
