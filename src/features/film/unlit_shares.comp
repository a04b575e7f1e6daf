#version 460
// The share of each finished pixel that is unlit, as a grey picture that a lens can blur.
#include "gpu/prelude.glsl"

#include "features/film/film_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(unlit_params);

// The picture as it was drawn may be smaller, and is jittered.
float unlit_share(gpu_view view, vec2 position_px, int layer)
{
    vec2 corner_px = (position_px / params.size - 0.5) * view.size + view.axis_px - 0.5;
    vec4 alphas = textureGather(sampler2DArray(textures[params.lit], samplers[SAMPLER_CLAMP]),
                                vec3((floor(corner_px) + 1) / view.size, layer), 3);
    vec4 shares = clamp(-alphas, 0, 1);
    vec2 rows = mix(shares.wx, shares.zy, fract(corner_px.x));
    return mix(rows.x, rows.y, fract(corner_px.y));
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (all(lessThan(pixel.xy, params.size)))
        imageStore(images[params.shares], pixel, vec4(unlit_share(view, vec2(pixel.xy) + 0.5, pixel.z)));
}
