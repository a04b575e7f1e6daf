#version 460
// Copies the picture, or makes a mip of the copy from the one before with a tent of 4 x 4 texels.
#include "gpu/prelude.glsl"

#include "features/forward/forward_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(backdrop_params);

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel.xy, params.size)))
        return;

    vec4 color = params.mip == 0 ? finite_or_zero(texelFetch(textures[params.source], texel, 0)) : vec4(0);
    for (uint i = 0; params.mip > 0 && i < 4; i++) {
        vec2 uv = (texel.xy + 0.125 + 0.75 * vec2(i % 2, i / 2)) / params.size;
        color += textureLod(sampler2DArray(textures[params.source], samplers[SAMPLER_CLAMP]), vec3(uv, texel.z),
                            params.mip - 1) /
                 4;
    }
    imageStore(images[params.result], texel, color);
}
