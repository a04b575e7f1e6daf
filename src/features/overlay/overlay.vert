#version 460
// Places the overlay's vertices.
#include "gpu/prelude.glsl"

#include "features/overlay/overlay_shared.h"

PARAMETERS(overlay_params);

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 color;
layout(location = 2) flat out uint brush_index;

void main()
{
    overlay_vertex vertex = params.vertices.at[gl_VertexIndex];
    gl_Position = vec4(2 * vertex.position / params.size - 1, 0, 1);
    uv = vertex.uv;
    color = unpackUnorm4x8(vertex.color);
    brush_index = vertex.brush;
}
