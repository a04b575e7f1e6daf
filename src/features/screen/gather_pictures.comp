#version 460
// Copies the views' finished pictures to the layers of one image, so that a pass can read them while it rewrites them.
#include "gpu/prelude.glsl"

#include "features/screen/screen_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(gather_pictures_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_texture picture = params.pictures.at[gl_WorkGroupID.z];
    if (all(lessThan(pixel.xy, params.size)))
        imageStore(images[params.result], pixel, texelFetch(textures[picture], ivec3(pixel.xy, 0), 0));
}
