#version 460
// Puts a plain screen in the sky's place, before anything is laid over that.
#include "gpu/prelude.glsl"

#include "features/still/still_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(screen_off_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    if (all(lessThan(pixel.xy, view.size)) && texelFetch(textures[params.depth], pixel, 0).x == 0)
        imageStore(images[params.color], pixel, vec4(vec3(MATTE_RADIANCE(params.matte_screen, view)), 0));
}
