#version 460
// Gives the solids' buffer the water's depth, wherever that is nearer.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    water_pixel top = water_of_pixel(view, pixel);
    if (top.is_there)
        params.solids.at[layer_place(view, pixel)].y = floatBitsToUint(top.depth);
}
