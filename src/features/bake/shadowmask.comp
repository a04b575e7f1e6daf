#version 460
// The first sun's mask has full light for the share of a pixel that no cascade holds. This gives that share the baked
// shadow instead.
#include "gpu/prelude.glsl"

#include "features/bake/bake_shared.h"
#include "shading/shadow.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(shadowmask_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    float depth = all(lessThan(pixel.xy, view.size)) ? texelFetch(textures[params.depth], pixel, 0).x : 0;
    if (depth == 0)
        return;

    vec3 position = view_position(view, vec2(pixel.xy) + 0.5, depth);
    gpu_cascade_pointer cascades = params.shadows.at[gl_WorkGroupID.z].cascades;
    float lost = 1 - texelFetch(textures[params.shadowmask], pixel, 0).x;
    if (lost > 0)
        lost *= cascades_miss(cascades, position);
    if (lost > 0)
        imageStore(images[params.result], pixel,
                   max(texelFetch(textures[params.sun_mask], pixel, 0) - vec4(lost, 0, 0, 0), 0));
}
