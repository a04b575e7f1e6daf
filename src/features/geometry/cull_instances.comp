#version 460
// Tests each instance against each view, and lists the clusters of those that pass, in chunks.
#include "gpu/prelude.glsl"

#include "features/geometry/geometry.glsl"
#include "shading/list.glsl"

layout(local_size_x = 256) in;

uint clusters_to_test(uint index, gpu_view view)
{
    if (index >= params.instance_count)
        return 0;

    gpu_instance instance = params.scene.instances.at[index];
    uint flags = instance.placement.flags;
    uint needed = is_depth_only ? INSTANCE_ALIVE | INSTANCE_CASTS_SHADOW : INSTANCE_ALIVE;
    if ((flags & needed) != needed || (params.programs >> flags % RASTER_PROGRAMS & 1) == 0)
        return 0;

    gpu_mesh mesh = params.scene.meshes.at[instance.mesh];
    vec3 centre = pose_point(instance_pose(params.scene, instance, view, false).now, mesh.centre);
    return view_sees_sphere(view, centre, (mesh.radius + instance.padding) * instance.scale) ? mesh.cluster_count : 0;
}

void main()
{
    uint index = gl_GlobalInvocationID.x;
    uint view = gl_WorkGroupID.z;
    uint cluster_count = clusters_to_test(index, params.views.at[view]);

    gpu_list_pointer list = list_at(LIST_CHUNKS);
    uint place = list_append(list, (cluster_count + CHUNK_CLUSTERS - 1) / CHUNK_CLUSTERS);
    cluster_chunk_pointer chunks = cluster_chunk_pointer(list.at[0].items);
    uint capacity = list.at[0].capacity;
    for (uint first = 0; first < cluster_count && place < capacity; first += CHUNK_CLUSTERS)
        chunks.at[place++] = cluster_chunk(index, view, first, min(cluster_count - first, CHUNK_CLUSTERS));
}
