#version 460
// Copies each pixel from the topmost view that covers it.
#include "gpu/prelude.glsl"

#include "features/compose/compose_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(compose_params);

void main()
{
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec3 color = vec3(0);
    for (uint i = 0; i < params.pane_count; i++) {
        gpu_pane pane = params.panes.at[i];
        if (all(lessThan(pixel - pane.corner_px, pane.size)))
            color = texelFetch(textures[pane.picture], ivec3(pixel - pane.corner_px, 0), 0).rgb;
    }
    if (all(lessThan(pixel, params.size)))
        imageStore(images[params.result], ivec3(pixel, 0), vec4(color, 1));
}
