#version 460
// Water has one sample in a multisampled pixel. So that no sample shows what the water hides, or hides some of what it
// shows, those that are at odds with the first become copies of it.
#include "gpu/prelude.glsl"

#include "features/water/water_layer.glsl"

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    water_pixel top = water_of_pixel(view, pixel);
    if (!top.is_there)
        return;

    bool is_hidden = solid_depth(view, pixel) >= top.depth;
    for (int i = 1; i < params.sample_count; i++) {
        ivec3 other = pixel + ivec3(0, 0, i * params.view_count);
        if (!is_hidden || solid_depth(view, other) < top.depth)
            params.solids.at[layer_place(view, other)] = params.solids.at[layer_place(view, pixel)];
    }
    if (is_hidden)
        params.layer.at[layer_place(view, pixel)] = 0;
}
