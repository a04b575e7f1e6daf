#version 460
// Hands the large triangles to the hardware rasteriser. An instance is a run of them.
#extension GL_ARB_shader_viewport_layer_array : require
#include "gpu/prelude.glsl"

#include "features/geometry/raster.glsl"

#include "features/geometry/corner.glsl"
#include "features/geometry/cutout.glsl"

layout(location = 0) flat out uint id;
layout(location = 1) out vec4 mask;

void main()
{
    gpu_list list = list_at(LIST_LARGE + uint(is_masked)).at[0];
    uint index = gl_InstanceIndex * LIST_TRIANGLES_PER_INSTANCE + gl_VertexIndex / 3;
    uint which = gl_VertexIndex % 3;
    gl_Position = vec4(0, 0, 0, 1);
    gl_Layer = 0;
    id = 0;
    mask = vec4(0);
    if (index >= min(list.wanted, list.capacity))
        return;

    large_triangle_pointer triangle = SKIP(large_triangle, list.items, index);
    vec4 corner = triangle.at[0].corners[which];
    gl_Position = vec4(corner.xy / GUARD_BAND_PX, corner.zw);
    gl_Layer = int(VISIBLE_VIEW(triangle.at[0]));
    id = triangle.at[0].id;

    if (is_masked) {
        visible_cluster visible = params.clusters.at[id >> VISIBILITY_TRIANGLE_BITS];
        uint vertex = cluster_triangle(cluster_open(visible.data), id % CLUSTER_MAX_TRIANGLES)[which];
        mask = cutout_corner(visible, cutout_material(visible), id, vertex, corner);
    }
}
