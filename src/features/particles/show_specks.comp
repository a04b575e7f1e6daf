#version 460
// Lays the small sprites over TAA's picture, without the jitter that they were drawn with, and at its size.
#include "gpu/prelude.glsl"

#include "features/particles/sprites_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(show_specks_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    vec2 drawn_px = (vec2(pixel.xy) + 0.5 - 0.5 * params.size) * params.scale + params.views.at[pixel.z].axis_px;
    vec4 specks = sample_clamped(params.specks, drawn_px / params.views.at[pixel.z].size, pixel.z);
    vec4 color = texelFetch(textures[params.color], pixel, 0);
    imageStore(images[params.result], pixel, vec4(min(color.rgb * specks.a + specks.rgb, LARGEST_HALF), color.a));
}
