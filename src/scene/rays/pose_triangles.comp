#version 460
// Poses the triangles of skinned instances' trees.
#include "gpu/prelude.glsl"

#include "scene/motion/skin.glsl"
#include "scene/rays/rays.glsl"

layout(local_size_x = POSING_THREADS) in;
PARAMETERS(posing_params);

layout(buffer_reference, scalar, buffer_reference_align = 16) writeonly buffer posed_triangles
{
    ray_triangle at[];
};

void main()
{
    shape_posing shape = params.shapes.at[gl_WorkGroupID.y];
    uint index = gl_GlobalInvocationID.x;
    if (index >= shape.triangle_count)
        return;

    ray_triangle_pointer rest = SKIP(ray_triangle, SKIP(bvh_node, shape.rest, shape.node_count), index);
    cluster source = triangle_cluster(params.scene, shape.mesh, rest);
    gpu_skin skin = params.scene.side.at[0].skins.at[shape.skin];
    uvec3 vertices = triangle_vertices(rest);
    mat3 corners;
    for (int i = 0; i < 3; i++)
        corners[i] = skin_position(skin, skin.now, source, vertices[i], cluster_position(source, vertices[i]));

    ray_triangle posed = rest.at[0];
    posed.corner = corners[0];
    posed.first_edge = corners[1] - corners[0];
    posed.second_edge = corners[2] - corners[0];
    posed_triangles(SKIP(bvh_node, shape.posed, shape.node_count)).at[index] = posed;
}
