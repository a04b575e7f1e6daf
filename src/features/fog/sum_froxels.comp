#version 460
// Adds up each column's fog from the eye outward: Wronski 2014, "Volumetric Fog", and Hillaire 2015, "Physically Based
// and Unified Volumetric Rendering in Frostbite".
#include "gpu/prelude.glsl"

#include "features/fog/columns.glsl"
#include "features/fog/fog_medium.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main()
{
    uvec3 column = gl_GlobalInvocationID;
    if (any(greaterThanEqual(column.xy, params.size)))
        return;

    gpu_fog_slicing slicing = air_of_view(params.lighting.at[0], gl_WorkGroupID.z).at[0].slicing;
    float farthest_m = farthest_round(params.views.at[gl_WorkGroupID.z], column);
    vec4 sum = vec4(0);
    for (uint slice = 0; slice < FOG_SLICES; slice++) {
        ivec3 froxel = ivec3(column.xy, column.z * FOG_SLICES + slice);
        if (fog_slice_m(slicing, slice) <= farthest_m)
            sum = add_behind(sum, texelFetch(textures[params.source], froxel, 0));
        imageStore(images[params.result], froxel, sum);
    }
}
