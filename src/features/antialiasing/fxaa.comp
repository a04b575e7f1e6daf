#version 460
// Lottes 2009, "FXAA": finds an edge in a finished picture, follows it to the steps at its ends, and blends across it
// by where the pixel lies between them.
#include "gpu/prelude.glsl"

#include "features/antialiasing/antialiasing_shared.h"
#include "shading/common.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
PARAMETERS(fxaa_params);

const float LEAST_CONTRAST = 0.04;
const float LEAST_RELATIVE_CONTRAST = 0.125;
const float SPECK_BLEND = 0.5; // How much detail smaller than a pixel is softened.
const float STRIDES_PX[] = float[](1, 1, 1.5, 2, 2, 4, 8);

vec2 size_px;

vec3 color_at(vec2 position_px)
{
    return sample_clamped(params.picture, position_px / size_px, gl_WorkGroupID.z).rgb;
}

float level_near(int x, int y)
{
    ivec2 texel = clamp(ivec2(gl_GlobalInvocationID.xy) + ivec2(x, y), ivec2(0), ivec2(size_px) - 1);
    return luminance(texelFetch(textures[params.picture], ivec3(texel, gl_WorkGroupID.z), 0).rgb);
}

// Returns the distance to the edge's end, and how the level there differs from the edge's.
vec2 follow_edge(vec2 start_px, vec2 along, float level, float threshold)
{
    vec2 end = vec2(0);
    for (int i = 0; i < STRIDES_PX.length() && abs(end.y) < threshold; i++) {
        end.x += STRIDES_PX[i];
        end.y = luminance(color_at(start_px + along * end.x)) - level;
    }
    return end;
}

// `sides` are left, up, right and down.
vec3 smooth_edge(float middle, vec4 sides, float contrast)
{
    vec4 corners = vec4(level_near(-1, -1), level_near(1, -1), level_near(-1, 1), level_near(1, 1));
    float bend_down = 2 * abs(sides.y + sides.w - 2 * middle) + abs(corners.x + corners.z - 2 * sides.x) +
                      abs(corners.y + corners.w - 2 * sides.z);
    float bend_across = 2 * abs(sides.x + sides.z - 2 * middle) + abs(corners.x + corners.y - 2 * sides.y) +
                        abs(corners.z + corners.w - 2 * sides.w);
    bool is_level = bend_down >= bend_across;
    vec2 steps = (is_level ? sides.yw : sides.xz) - middle;
    bool is_before = abs(steps.x) >= abs(steps.y);
    float rise = is_before ? steps.x : steps.y;
    vec2 across = (is_level ? vec2(0, 1) : vec2(1, 0)) * (is_before ? -1 : 1);

    vec2 position_px = vec2(gl_GlobalInvocationID.xy) + 0.5;
    vec2 back = follow_edge(position_px + across / 2, -across.yx, middle + rise / 2, abs(rise) / 4);
    vec2 ahead = follow_edge(position_px + across / 2, across.yx, middle + rise / 2, abs(rise) / 4);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float blend = nearer.y * rise > 0 ? 0.5 - nearer.x / (back.x + ahead.x) : 0;

    float speck = smoothstep(0, 1, abs(dot(2 * sides + corners, vec4(1.0 / 12)) - middle) / contrast);
    return color_at(position_px + across * max(blend, speck * speck * SPECK_BLEND));
}

void main()
{
    ivec3 pixel = ivec3(gl_GlobalInvocationID);
    gpu_view view = params.views.at[gl_WorkGroupID.z];
    size_px = vec2(view.size);
    if (any(greaterThanEqual(pixel.xy, view.size)))
        return;

    vec3 color = texelFetch(textures[params.picture], pixel, 0).rgb;
    float middle = luminance(color);
    vec4 sides = vec4(level_near(-1, 0), level_near(0, -1), level_near(1, 0), level_near(0, 1));
    float highest = max(largest(sides.xyz), max(sides.w, middle));
    float contrast = highest + max(largest(-sides.xyz), max(-sides.w, -middle));
    if (contrast >= max(LEAST_CONTRAST, LEAST_RELATIVE_CONTRAST * highest))
        color = smooth_edge(middle, sides, contrast);
    imageStore(images[view.target], ivec3(pixel.xy, 0), vec4(color, 1));
}
