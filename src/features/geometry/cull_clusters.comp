#version 460
// One thread for each cluster of a chunk: lists it if it is in the LOD cut, in view and not hidden.
#include "gpu/prelude.glsl"

#include "features/geometry/cull.glsl"

#include "features/geometry/cut.glsl"

layout(local_size_x = CHUNK_CLUSTERS * CHUNKS_PER_GROUP) in;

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

    sighting seen = sight(chunk.instance, chunk.bits & 0xffff, chunk.bits >> 24);
    cluster_bounds bounds = seen.mesh.clusters.at[chunk.first_cluster + within];
    if (!is_wanted(seen, bounds))
        return;

    uint verdict = judge(seen.view_index, cluster_volume(seen.instance, bounds, seen.posed.now),
                         pose_point(seen.posed.last, bounds.centre), seen.instance.placement.flags);
    if (verdict == DRAW_LATER)
        atomicOr(stored.at[0].waiting, 1u << within);
    if (verdict == DRAW_NOW)
        list_cluster(seen, bounds);
}
