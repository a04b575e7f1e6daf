#version 460
// Lays snow and rain over a picture, which may be larger than the one that they were drawn to.
#include "gpu/prelude.glsl"

#include "features/weather/weather_pass_shared.h"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(show_fall_params);

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel.xy, params.size)))
        return;

    uvec2 size = params.views.at[pixel.z].size;
    uvec2 drawn = (2 * pixel.xy + 1) * size / (2 * params.size);
    uvec2 words = params.sums.at[(pixel.z * size.y + drawn.y) * size.x + drawn.x];
    vec4 sum = vec4(words.x & 0xffff, words.x >> 16, words.y & 0xffff, words.y >> 16) / FALL_STEPS;
    sum /= max(sum.a, 1);

    vec4 color = texelFetch(textures[params.color], pixel, 0);
    float exposure = params.is_exposed != 0 ? 1 : params.views.at[pixel.z].exposure.at[0].next;
    imageStore(images[params.result], pixel, vec4(color.rgb * (1 - sum.a) + sum.rgb / exposure, color.a));
}
