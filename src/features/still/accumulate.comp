#version 460
// Adds one sample to a still.
#include "gpu/prelude.glsl"

#include "features/still/still_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(accumulate_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    float exposure = params.is_for_display != 0 ? view.exposure.at[0].next : 0;
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    vec3 radiance = finite_or_zero(texelFetch(textures[params.radiance], pixel, 0)).rgb;
    vec4 sum = params.is_first != 0 ? vec4(0) : texelFetch(textures[params.sum], pixel, 0);
    sum += vec4(radiance, 1) * glint_weight(radiance * exposure);
    imageStore(images[params.sum], pixel, sum);
    if (params.is_last != 0)
        imageStore(images[params.exposed], pixel, vec4(min(sum.rgb * (exposure / sum.a), LARGEST_HALF), 1));
}
