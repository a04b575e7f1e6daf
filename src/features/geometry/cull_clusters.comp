#version 460
// Makes the LOD cut, tests its clusters for being out of view, hidden or facing away, and bins the rest by raster
// program. Karis, Stubbe and Wihlidal 2021, "A Deep Dive into Nanite Virtualized Geometry".
#include "gpu/prelude.glsl"

#include "features/geometry/cull.glsl"

layout(local_size_x = CHUNK_CLUSTERS * CHUNKS_PER_GROUP) in;

bool is_fine(lod_error error, gpu_view view, gpu_instance instance, pose posed, uint tier)
{
    vec3 centre = pose_point(posed, error.centre);
    precise float distance_m = sqrt(apply_row(vec4(centre, 0), centre)) - error.radius * instance.scale;
    return error.error <= allowed_error(view, instance, tier, distance_m);
}

bool faces_away(gpu_instance instance, gpu_view view, pose posed, uint packed_cone, volume bounds)
{
    uint deciding = INSTANCE_KEEPS_ANGLES | INSTANCE_DOUBLE_SIDED | PROGRAM_DEFORMED;
    if (is_depth_only || (instance.placement.flags & deciding) != INSTANCE_KEEPS_ANGLES)
        return false;

    vec4 cone = unpackSnorm4x8(packed_cone);
    vec3 axis = pose_linear(posed) * cone.xyz / instance.scale;
    if (view.perspective > 0)
        return dot(bounds.centre, axis) > cone.w * length(bounds.centre) + bounds.radius;
    return cone.w < 1 && dot(view.forward, axis) > cone.w;
}

uint test_cluster(cluster_chunk chunk, uint within, out visible_cluster visible, out uint triangles)
{
    uint view_index = chunk.bits & 0xffff;
    uint tier = chunk.bits >> 24;
    gpu_instance instance = params.scene.instances.at[chunk.instance];
    gpu_mesh mesh = params.scene.meshes.at[instance.mesh];
    cluster_bounds stored = mesh.clusters.at[chunk.first_cluster + within];
    gpu_view view = params.views.at[view_index];
    posed_instance posed = instance_pose(params.scene, instance, view, false);

    gpu_address page = mesh.pages.at[stored.page];
    visible = visible_cluster(page + stored.page_offset, chunk.instance,
                              VISIBLE_BITS(view_index, stored.level, instance.placement.flags, 0));
    triangles = stored.triangle_count;

    volume bounds = cluster_volume(instance, stored, posed.now);
    if (!is_fine(stored.own, view, instance, posed.now, tier) ||
        is_fine(stored.coarser, view, instance, posed.now, tier) || page == 0 ||
        faces_away(instance, view, posed.now, stored.cone, bounds))
        return DRAW_NEVER;
    return judge(view_index, bounds, pose_point(posed.last, stored.centre), true);
}

// Every active thread names the same kind and program. The instance booked the slots, so there is room.
void list_cluster(uint kind, uint program, visible_cluster visible, uint slots)
{
    uint place = list_append(list_at(kind + program), slots);
    for (uint piece = 0; piece < slots; piece++)
        params.clusters.at[slot_of(kind, program, place + piece)] =
            visible_cluster(visible.data, visible.instance, visible.bits | VISIBLE_BITS(0, 0, 0, piece));
}

void main()
{
    gpu_list_pointer chunks = list_at(LIST_CHUNKS);
    uint index = list_group() * CHUNKS_PER_GROUP + gl_LocalInvocationIndex / CHUNK_CLUSTERS;
    uint within = gl_LocalInvocationIndex % CHUNK_CLUSTERS;
    if (index >= list_length(chunks))
        return;

    cluster_chunk_pointer stored = SKIP(cluster_chunk, chunks.at[0].items, index);
    cluster_chunk chunk = stored.at[0];
    if (within >= (chunk.bits >> 16 & 255) || (chunk.waiting >> within & 1) != params.phase)
        return;

    visible_cluster visible;
    uint triangles;
    uint verdict = test_cluster(chunk, within, visible, triangles);
    if (verdict == DRAW_LATER)
        atomicOr(stored.at[0].waiting, 1u << within);
    if (verdict != DRAW_NOW)
        return;

    [[unroll]] for (uint program = 0; program < RASTER_PROGRAMS; program++)
    {
        if (VISIBLE_FLAGS(visible) % RASTER_PROGRAMS != program)
            continue;
        if (triangles > MOST_TRIANGLES_IN_PIECES)
            list_cluster(LIST_CLUSTERS, program, visible, 1);
        else
            list_cluster(LIST_PIECES, program, visible, CLUSTER_SLOTS(triangles));
    }

    if (!is_depth_only) {
        uint total = subgroupAdd(triangles);
        if (subgroupElect())
            atomicAdd(params.counters.at[0].triangles, uint64_t(total));
    }
}
