// Packs a dynamic mesh's clusters anew.
#include "asset/mesh_dynamic.h"

#include "asset/lod/hierarchy.h"
#include "base/maths.h"

// New indices are split hastily, and again with care once they have lasted.
static bool renew_topology(const surface *prepared, jobs *pool, mesh_topology *topology)
{
    const uint32_t lasting_uses = 8;
    XXH128_hash_t indices = XXH3_128bits(prepared->indices, prepared->index_count * sizeof *prepared->indices);
    bool is_new = !topology->clusters || !XXH128_isEqual(indices, topology->indices);
    uint32_t uses = is_new ? 1 : MIN(topology->uses, lasting_uses) + 1;
    topology->uses = uses;
    if (!is_new && uses != lasting_uses)
        return true;

    topology_free(topology);
    cluster_list made;
    if (is_new ? cluster_split_in_order(prepared, &made)
               : cluster_split(prepared->positions, prepared->indices, prepared->index_count, pool, &made))
        *topology = (mesh_topology){made.items, made.count, indices, uses};
    return topology->clusters != NULL;
}

bool mesh_build_dynamic(const mesh_source *source, jobs *pool, mesh_topology *topology, asset_mesh *mesh,
                        ql_error *error)
{
    *mesh = (asset_mesh){0};
    surface prepared;
    packed_clusters clusters = {0};
    bool done = surface_prepare_as_given(source, &prepared, error);
    if (done && prepared.index_count > 0)
        done = (renew_topology(&prepared, pool, topology) &&
                hierarchy_of_one_level(&prepared, &(cluster_list){topology->clusters, topology->cluster_count}, pool,
                                       &clusters) &&
                mesh_gather(&prepared, &clusters, mesh)) ||
               fail_memory(error);

    hierarchy_free(&clusters);
    surface_free(&prepared);
    if (!done)
        mesh_free(mesh);
    return done;
}

void topology_free(mesh_topology *topology)
{
    free(topology->clusters);
    *topology = (mesh_topology){0};
}
