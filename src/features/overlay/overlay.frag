#version 460
// Colours a pixel of the overlay. Blending is in sRGB, which is what fonts and user interfaces are designed for.
#include "gpu/prelude.glsl"

#include "features/overlay/overlay_shared.h"
#include "shading/common.glsl"

PARAMETERS(overlay_params);

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 2) flat in uint brush_index;
layout(location = 0) out vec4 painted;

float box_coverage(vec2 half_size, float radius, float border)
{
    vec2 beyond = abs(uv) - half_size + radius;
    float outside = length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0) - radius;
    float thickness = border > 0 ? border : 2 * min(half_size.x, half_size.y);
    return saturate(0.5 - outside) - saturate(0.5 - outside - thickness);
}

float glyph_coverage(overlay_brush brush)
{
    uint place = brush.source + uint(uv.y) * uint(brush.shape.x) + uint(uv.x);
    return unpackUnorm4x8(params.coverage.at[place / 4])[place % 4];
}

void main()
{
    overlay_brush brush = params.brushes.at[brush_index];
    vec2 across = dFdx(uv);
    vec2 down = dFdy(uv);
    if (any(lessThan(gl_FragCoord.xy, brush.clip.xy)) || any(greaterThanEqual(gl_FragCoord.xy, brush.clip.zw)))
        discard;

    vec4 result = color;
    if (brush.kind == BRUSH_BOX) {
        result.a *= box_coverage(brush.shape.xy, brush.shape.z, brush.shape.w);
    } else if (brush.kind == BRUSH_GLYPH) {
        result.a *= glyph_coverage(brush);
    } else if (brush.kind != BRUSH_PLAIN) {
        vec4 texel = textureGrad(nonuniformEXT(sampler2D(plain_textures[nonuniformEXT(brush.source)],
                                                         samplers[nonuniformEXT(brush.sampling)])),
                                 clamp(uv, brush.shape.xy, brush.shape.zw), across, down);
        result *= vec4(brush.kind == BRUSH_LINEAR_TEXTURE ? srgb_from_linear(texel.rgb) : texel.rgb, texel.a);
    }
    painted = vec4(result.rgb * result.a, result.a);
}
