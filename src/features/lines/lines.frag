#version 460
// A line's smooth edge, and whether the scene hides it.
#include "gpu/prelude.glsl"

#include "features/lines/lines_shared.h"
#include "shading/common.glsl"

PARAMETERS(lines_params);

layout(location = 0) flat in vec4 ends_px;
layout(location = 1) flat in vec4 color;
layout(location = 2) flat in vec4 traits;
layout(location = 0) out vec4 painted;

// The farthest of the four texels round a point, so that a line which lies on a surface shows whole at any slope.
float farthest_depth(vec2 position_px)
{
    gpu_view_pointer view = SKIP(gpu_view, params.views, params.view_index);
    vec2 size = view.at[0].size;
    vec2 drawn_px = (position_px - params.size / 2) * size.y / params.size.y + view.at[0].axis_px;
    vec4 depths = textureGather(sampler2DArray(textures[params.depth], samplers[SAMPLER_NEAREST]),
                                vec3(clamp(round(drawn_px), vec2(1), size - 1) / size, params.view_index));
    return min(min(depths.x, depths.y), min(depths.z, depths.w));
}

void main()
{
    const float leeway = 1.002; // For the gap between a surface and its level of detail.
    vec2 along = ends_px.zw - ends_px.xy;
    float reach = dot(gl_FragCoord.xy - ends_px.xy, along) / max(dot(along, along), 1e-12);
    vec2 nearest_px = ends_px.xy + along * saturate(reach);
    bool is_hidden = max(mix(traits.x, traits.y, saturate(reach)), 0) * leeway < farthest_depth(nearest_px);

    // Round ends overlap where lines join, which would show as beads in any that is not opaque.
    float alpha = color.a * (is_hidden ? traits.w : 1);
    if (alpha < 1 && (reach < 0 || reach >= 1))
        discard;

    float width_px = traits.z;
    alpha *= min(width_px, 1) * saturate(max(width_px, 1) / 2 + 0.5 - distance(gl_FragCoord.xy, nearest_px));
    painted = vec4(color.rgb * alpha, alpha);
}
