#version 460
// Lights one point of each froxel that can be seen. Alpha is 0 in the others.
#include "gpu/prelude.glsl"

#include "features/fog/fog_light.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

void main()
{
    const uint runs = FOG_SLICES / FOG_SLICES_IN_A_THREAD;
    uvec2 column = gl_GlobalInvocationID.xy;
    uint view_index = gl_WorkGroupID.z / runs;
    if (any(greaterThanEqual(column, params.size)))
        return;

    gpu_view view = params.views.at[view_index];
    gpu_lighting light = params.lighting.at[0];
    gpu_fog_slicing slicing = air_of_view(light, view_index).at[0].slicing;
    vec2 random = fract(pixel_dither(column, 3) + r2_point(params.sample_number));
    float along = fract(gradient_noise(column) + unit_from_bits(params.sample_number * 0x9e3779b9u));
    sight_lines lines = find_sight_lines(view, view_index, (column + random) * params.column_px);

    uint first = gl_WorkGroupID.z % runs * FOG_SLICES_IN_A_THREAD;
    for (uint slice = first; slice < first + FOG_SLICES_IN_A_THREAD; slice++) {
        vec2 span_m = vec2(fog_slice_m(slicing, slice), fog_slice_m(slicing, slice + 1));
        vec4 found = vec4(0);
        if (span_m.x <= lines.around.z * 1.001) {
            vec3 line = line_that_sees(lines, mix(span_m.x, span_m.y, along));
            span_m = max(span_m - max(span_m.y - 0.995 * line.z, 0), vec2(0, 1e-6));
            fog_stretch stretch = fog_stretch(line.xy, view_index, air_ray_of_pixel(view, line.xy, 1), span_m,
                                              mix(span_m.x, span_m.y, along));
            found = vec4(light_in_fog(light, view, stretch, fract(random.yx + r2_point(slice))), 1);
        }
        imageStore(images[params.result], ivec3(column, view_index * FOG_SLICES + slice), found);
        along = fract(along + 0.381966);
    }
}
