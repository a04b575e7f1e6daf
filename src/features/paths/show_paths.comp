#version 460
// Turns the paths' means into a lit picture.
#include "gpu/prelude.glsl"

#include "features/paths/paths_shared.h"
#include "shading/lighting.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(paths_params);

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(texel.xy, params.size)))
        return;

    vec4 mean = params.histories.at[texel.z].means.at[texel.y * params.size.x + texel.x];
    float exposure = params.is_exposed != 0 ? params.views.at[texel.z].exposure.at[0].next : 0;
    imageStore(images[params.result], texel, vec4(exposed(mean.rgb, exposure), mean.a));
}
