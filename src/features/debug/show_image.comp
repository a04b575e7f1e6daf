#version 460
// Shows an image of any range: floats by their compressed size, integers by their bytes, and cubes as a panorama.
#include "gpu/prelude.glsl"

#include "features/debug/debug_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(show_image_params);

vec3 compress(vec3 value)
{
    return any(isnan(value)) ? vec3(1, 0, 1) : srgb_from_linear(abs(value) / (1 + abs(value)));
}

vec3 shown_at(vec2 place, uint view_index)
{
    if (variant == SHOW_CUBE) {
        vec2 angles = (place - vec2(0.5, 0)) * vec2(2 * PI, PI);
        return compress(sample_cube(params.image,
                                    vec3(sin(angles.x) * sin(angles.y), cos(angles.y), -cos(angles.x) * sin(angles.y)),
                                    0)
                            .rgb);
    }

    vec2 in_grid = place * max(params.columns, 1);
    uint layer = params.columns == 0 ? view_index : uint(in_grid.y) * params.columns + uint(in_grid.x);
    ivec3 texel = ivec3(fract(in_grid) * params.size.xy, layer);
    if (layer >= params.size.z)
        return vec3(0);
    if (variant == SHOW_INTEGERS)
        return unpackUnorm4x8(texelFetch(uint_textures[params.image], texel, 0).x).rgb;
    return compress(texelFetch(textures[params.image], texel, 0).rgb);
}

void main()
{
    uvec2 pixel = gl_GlobalInvocationID.xy;
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (all(lessThan(pixel, view.size)))
        imageStore(images[view.target], ivec3(pixel, 0),
                   vec4(shown_at((vec2(pixel) + 0.5) / view.size, gl_WorkGroupID.z), 1));
}
