#version 460
// One level of a pyramid of blurs: Jimenez 2014, "Next Generation Post Processing in Call of Duty: Advanced Warfare".
#include "gpu/prelude.glsl"

#include "features/bloom/bloom_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
PARAMETERS(bloom_params);

vec3 blur(bloom_source source)
{
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) * source.uv_per_texel;
    vec3 sum = vec3(0);
    [[unroll]] for (int i = 0; i < 4; i++)
    {
        vec2 corner = vec2(i % 2, i / 2) * 2 - 1;
        sum += finite_or_zero(sample_clamped(source.image, uv + corner * source.reach_uv, gl_WorkGroupID.z)).rgb;
    }
    return sum / 4;
}

void main()
{
    if (any(greaterThanEqual(gl_GlobalInvocationID.xy, params.size)))
        return;

    vec3 color = blur(params.source);
    if (variant == BLOOM_UP)
        color = mix(color, blur(params.wider), params.wider_share);
    imageStore(images[params.result], ivec3(gl_GlobalInvocationID), vec4(color, 1));
}
