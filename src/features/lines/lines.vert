#version 460
// Cuts a line to the view, and spreads a rectangle round what is left. Six vertices make a line.
#include "gpu/prelude.glsl"

#include "features/lines/lines_shared.h"
#include "shading/view.glsl"

PARAMETERS(lines_params);

layout(location = 0) flat out vec4 ends_px;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec4 traits; // The depth at each end, the width in pixels, and `hidden`.

// With no jitter, since the picture has none left. z is depth.
vec3 place_in_picture(gpu_view view, vec3 position)
{
    vec3 seen = view_from_eye(view, position);
    float focal_px = view.focal_px * params.size.y / view.size.y;
    return vec3(params.size / 2 + seen.xy * focal_px / view_spread(view, seen.z), depth_from_distance(view, seen.z));
}

void main()
{
    gpu_view view = params.views.at[params.view_index];
    gpu_line line = params.lines.at[gl_VertexIndex / 6];
    vec3 from = eye_from_world(view, line.cell, line.from);
    vec3 to = eye_from_world(view, line.cell, line.to);

    vec2 kept = vec2(0, 1);
    for (int i = 0; i < VIEW_PLANES; i++) {
        vec2 inside = vec2(apply_row(view.planes[i], from), apply_row(view.planes[i], to));
        float crossing = inside.x / (inside.x - inside.y);
        kept.x = inside.x >= 0 ? kept.x : inside.y < 0 ? 2 : max(kept.x, crossing);
        kept.y = inside.y >= 0 ? kept.y : min(kept.y, crossing);
    }

    vec3 first = place_in_picture(view, mix(from, to, kept.x));
    vec3 last = place_in_picture(view, mix(from, to, kept.y));
    ends_px = vec4(first.xy, last.xy);
    color = unpackUnorm4x8(line.color);
    traits = vec4(first.z, last.z, line.width * params.pixels_per_point, line.hidden);

    const uint corners[] = uint[](0, 1, 2, 2, 1, 3);
    uint corner = corners[gl_VertexIndex % 6];
    vec2 along = normalize_or(vec3(last.xy - first.xy, 0), vec3(1, 0, 0)).xy * (traits.z / 2 + 1);
    vec2 position_px =
        (corner % 2 == 0 ? first.xy - along : last.xy + along) + vec2(-along.y, along.x) * (corner < 2 ? 1 : -1);
    gl_Position = vec4(kept.x <= kept.y ? 2 * position_px / params.size - 1 : vec2(0), 0, 1);
}
