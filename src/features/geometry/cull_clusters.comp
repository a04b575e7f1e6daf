#version 460
// Tests clusters against their view's frustum and for facing away, and bins those that pass by raster program.
#include "gpu/prelude.glsl"

#include "features/geometry/geometry.glsl"
#include "shading/list.glsl"

layout(local_size_x = CHUNK_CLUSTERS * CHUNKS_PER_GROUP) in;

bool faces_away(gpu_instance instance, gpu_view view, pose posed, cluster_bounds bounds, vec3 centre, float radius)
{
    uint deciding = INSTANCE_KEEPS_ANGLES | INSTANCE_DOUBLE_SIDED | PROGRAM_DEFORMED;
    if (is_depth_only || (instance.placement.flags & deciding) != INSTANCE_KEEPS_ANGLES)
        return false;

    vec4 cone = unpackSnorm4x8(bounds.cone);
    vec3 axis = pose_linear(posed) * cone.xyz / instance.scale;
    if (view.perspective > 0)
        return dot(centre, axis) > cone.w * length(centre) + radius;
    return cone.w < 1 && dot(view.forward, axis) > cone.w;
}

// The number of triangles in the cluster, or 0 if it is not to be drawn.
uint test_cluster(cluster_chunk chunk, uint within, out visible_cluster visible)
{
    gpu_instance instance = params.scene.instances.at[chunk.instance];
    gpu_mesh mesh = params.scene.meshes.at[instance.mesh];
    cluster_bounds bounds = mesh.clusters.at[chunk.first_cluster + within];
    gpu_view view = params.views.at[chunk.view];

    pose posed = instance_pose(params.scene, instance, view, false).now;
    vec3 centre = pose_point(posed, bounds.centre);
    float radius = (bounds.radius + instance.padding) * instance.scale;
    gpu_address page = mesh.pages.at[bounds.page];
    visible = visible_cluster(page + bounds.page_offset, chunk.instance, chunk.view | instance.placement.flags << 16);

    bool is_seen = view_sees_sphere(view, centre, radius) && !faces_away(instance, view, posed, bounds, centre, radius);
    return is_seen && page != 0 ? bounds.triangle_count : 0;
}

void main()
{
    gpu_list_pointer chunks = list_at(LIST_CHUNKS);
    uint index = list_group() * CHUNKS_PER_GROUP + gl_LocalInvocationIndex / CHUNK_CLUSTERS;
    uint within = gl_LocalInvocationIndex % CHUNK_CLUSTERS;

    visible_cluster visible = visible_cluster(0, 0, 0);
    uint triangles = 0;
    if (index < list_length(chunks)) {
        cluster_chunk chunk = cluster_chunk_pointer(chunks.at[0].items).at[index];
        if (within < chunk.cluster_count)
            triangles = test_cluster(chunk, within, visible);
    }

    [[unroll]] for (uint program = 0; program < RASTER_PROGRAMS; program++)
    {
        if ((params.programs >> program & 1) == 0)
            continue;

        gpu_list_pointer list = list_at(LIST_CLUSTERS + program);
        bool belongs = triangles > 0 && (visible.view_and_flags >> 16) % RASTER_PROGRAMS == program;
        uint place = list_append(list, belongs ? 1 : 0);
        if (belongs && place < list.at[0].capacity)
            visible_cluster_pointer(list.at[0].items).at[place] = visible;
    }

    if (!is_depth_only) {
        uint total = subgroupAdd(triangles);
        if (subgroupElect() && total > 0)
            atomicAdd(params.counters.at[0].triangles, uint64_t(total));
    }
}
