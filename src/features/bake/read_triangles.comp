#version 460
// Reads meshes' triangles back, with the attributes that the CPU has not kept.
#include "gpu/prelude.glsl"

#include "features/bake/making_shared.h"
#include "scene/cluster.glsl"

layout(local_size_x = MAKING_THREADS) in;
PARAMETERS(read_triangles_params);

void main()
{
    uint index = gl_GlobalInvocationID.x;
    if (index >= params.count)
        return;

    mesh_triangle read = params.triangles.at[index];
    cluster source =
        cluster_open(params.meshes.at[read.mesh].pages.at[CLUSTER_PAGE(read)] + CLUSTER_OFFSET_BYTES(read));
    for (uint i = 0; i < 3; i++) {
        uint vertex = read.vertices >> 8 * i & 255;
        read.corners[i] = cluster_position(source, vertex);
        read.normals[i] = cluster_has_normals(source) ? cluster_normal(source, vertex) : vec3(0);
        read.uvs[i] = cluster_uv(source, 1, vertex);
    }
    params.triangles.at[index] = read;
}
