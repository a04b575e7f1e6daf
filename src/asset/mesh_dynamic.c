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

    cluster_list made;
    if (is_new ? !cluster_split_in_order(prepared, &made)
               : !cluster_split(prepared->positions, prepared->indices, prepared->index_count, pool, &made))
        return false;

    mesh_topology old = *topology;
    *topology = (mesh_topology){made.items, made.count, indices, uses, NULL, NULL};
    if (!is_new) {
        topology->latest = old.latest;
        topology->drawn = old.drawn;
        old.latest = old.drawn = NULL;
    }
    topology_free(&old);
    return true;
}

// Of several versions between two frames, the last moves from the one that was drawn.
static bool pack_with_past(surface *prepared, jobs *pool, bool was_drawn, mesh_topology *topology, asset_mesh *mesh)
{
    packed_clusters clusters = {0};
    prepared->past = was_drawn ? topology->latest : topology->drawn;
    bool done = hierarchy_of_one_level(prepared, &(cluster_list){topology->clusters, topology->cluster_count}, pool,
                                       &clusters) &&
                mesh_gather(prepared, &clusters, mesh);
    hierarchy_free(&clusters);
    if (!done)
        return false;

    memory_free(was_drawn ? topology->drawn : topology->latest);
    topology->drawn = was_drawn ? topology->latest : topology->drawn;
    topology->latest = prepared->positions;
    prepared->positions = NULL;
    return true;
}

bool mesh_build_dynamic(const mesh_source *source, jobs *pool, bool was_drawn, mesh_topology *topology,
                        asset_mesh *mesh, ql_error *error)
{
    *mesh = (asset_mesh){0};
    surface prepared;
    bool done = surface_prepare_as_given(source, &prepared, error);
    if (done && prepared.index_count == 0)
        topology_free(topology);
    else if (done)
        done =
            (renew_topology(&prepared, pool, topology) && pack_with_past(&prepared, pool, was_drawn, topology, mesh)) ||
            fail_memory(error);

    surface_free(&prepared);
    if (!done)
        mesh_free(mesh);
    return done;
}

void topology_free(mesh_topology *topology)
{
    memory_free(topology->clusters);
    memory_free(topology->latest);
    memory_free(topology->drawn);
    *topology = (mesh_topology){0};
}
