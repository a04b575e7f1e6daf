#version 460
// Merges what the hardware drew into what the compute rasteriser drew.
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/target.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    float depth = texelFetch(textures[params.drawn_depth], pixel, 0).x;
    target to = target_of(gl_WorkGroupID.z, 0);
    if (!(depth > 0) || target_hides(to, pixel.xy, depth))
        return;

    target_trace(to, pixel.xy, depth, DRAWN_BY_HARDWARE);
    uint id = texelFetch(uint_textures[params.drawn_ids], pixel, 0).x;
    params.pixels.at[target_place(to, pixel.xy)] = packUint2x32(uvec2(id, floatBitsToUint(depth)));
}
