#version 460
// Enlarges a finished picture with a Catmull-Rom filter. The result is held within the four nearest texels, so edges
// stay crisp and do not ring.
#include "gpu/prelude.glsl"

#include "features/antialiasing/stretch_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(stretch_params);

vec3 color_at(gpu_view view, ivec2 texel)
{
    return texelFetch(textures[view.target], ivec3(clamp(texel, ivec2(0), ivec2(view.size) - 1), 0), 0).rgb;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    gpu_image result = params.results.at[gl_WorkGroupID.z];
    if (any(greaterThanEqual(pixel, params.size)))
        return;

    vec2 drawn_px = (vec2(pixel) + 0.5 - 0.5 * params.size) * params.scale + 0.5 * view.size - 0.5;
    ivec2 first = ivec2(floor(drawn_px));
    vec2 t = drawn_px - first;
    vec2 weights[4] = vec2[](-0.5 * t * (1 - t) * (1 - t), 1 + t * t * (1.5 * t - 2.5), t * (0.5 + t * (2 - 1.5 * t)),
                             -0.5 * t * t * (1 - t));

    vec4 sum = vec4(0);
    vec3 low = vec3(1);
    vec3 high = vec3(0);
    [[unroll]] for (int i = 0; i < 16; i++)
    {
        // The four corners weigh under half a percent each, and are left out.
        ivec2 place = ivec2(i % 4, i / 4);
        int outer_axes = int(place.x % 3 == 0) + int(place.y % 3 == 0);
        if (outer_axes == 2)
            continue;

        vec3 color = color_at(view, first + place - 1);
        sum += vec4(color, 1) * weights[place.x].x * weights[place.y].y;
        low = outer_axes == 0 ? min(low, color) : low;
        high = outer_axes == 0 ? max(high, color) : high;
    }
    imageStore(images[result], ivec3(pixel, 0), vec4(clamp(sum.rgb / sum.a, low, high), 1));
}
