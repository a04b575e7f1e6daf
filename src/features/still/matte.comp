#version 460
// Alpha, from one still before a white screen and one before a black: Smith and Blinn 1996, "Blue Screen Matting".
#include "gpu/prelude.glsl"

#include "features/still/still_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(matte_params);

void main()
{
    const float brightest = 16; // Sparks add light and hide nothing. A display picture needs some alpha to show them.
    const float rounding = 2e-3;
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    float exposure = view.exposure.at[0].next;
    vec4 white = texelFetch(textures[params.before_white], pixel, 0);
    vec4 black = texelFetch(textures[params.before_black], pixel, 0);
    vec3 own = black.rgb / black.a;
    float passed = dot(white.rgb / white.a - own, vec3(exposure / 3));
    float alpha = passed < rounding ? 1 : passed > 1 - rounding ? 0 : 1 - passed;
    if (params.is_for_display == 0) {
        imageStore(images[params.before_black], pixel, vec4(own, alpha));
        return;
    }

    own *= exposure;
    alpha = saturate(max(alpha, largest(own) / brightest));
    imageStore(images[params.exposed], pixel, vec4(alpha > 0 ? min(own / alpha, LARGEST_HALF) : vec3(0), alpha));
}
