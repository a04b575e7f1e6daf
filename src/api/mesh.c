// qianli/mesh.h
#include "api/checks.h"
#include "asset/mesh_import.h"
#include "frame/edits.h"

#include <qianli/mesh.h>

static bool build(ql_renderer *renderer, const ql_mesh_desc *desc, bool was_drawn, mesh_topology *topology,
                  asset_mesh *built, ql_error *error)
{
    *built = (asset_mesh){0};
    if (desc->vertex_count > 0 && !desc->positions)
        return fail(error, QL_ERROR_ARGUMENT, "`desc->positions` is NULL");

    mesh_source source = {.vertex_count = desc->vertex_count,
                          .positions = (const float3 *)desc->positions,
                          .normals = (const float3 *)desc->normals,
                          .tangents = (const float4 *)desc->tangents,
                          .uvs = {(const float2 *)desc->uvs},
                          .colors = (const float4 *)desc->colors,
                          .index_count = desc->index_count,
                          .indices = desc->indices,
                          .needs_tangents = true};
    if (desc->material.id) {
        uint32_t material = pool_find(&renderer->assets.materials, desc->material.id);
        if (material == NO_INDEX)
            return fail(error, QL_ERROR_ARGUMENT, "material is a stale id");
        source.material = material_for_meshes(&renderer->assets, material);
    }
    if (desc->dynamic)
        return mesh_build_dynamic(&source, renderer->imports.pool, was_drawn, topology, built, error);

    topology_free(topology);
    importer tools = renderer->imports;
    tools.store = desc->no_cache ? NULL : tools.store;
    return mesh_import(&source, &tools, built, error);
}

static mesh_topology *topology_of(ql_renderer *renderer, uint32_t index)
{
    return &((library_mesh *)pool_at(&renderer->assets.meshes, index))->topology;
}

ql_mesh ql_mesh_create(ql_renderer *renderer, const ql_mesh_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error) || (!desc->dynamic && !NEED(desc->positions, error)))
        return (ql_mesh){0};

    mesh_topology topology = {0};
    asset_mesh built;
    uint32_t index = build(renderer, desc, false, &topology, &built, error)
                         ? library_add_mesh(&renderer->assets, &built, error)
                         : NO_INDEX;
    mesh_free(&built);
    if (index == NO_INDEX) {
        topology_free(&topology);
        return (ql_mesh){fail_within(error, "%s", __func__)};
    }

    *topology_of(renderer, index) = topology;
    return (ql_mesh){pool_id(&renderer->assets.meshes, index)};
}

bool ql_mesh_update(ql_renderer *renderer, ql_mesh mesh, const ql_mesh_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error))
        return false;
    uint32_t index = FIND_OR_FAIL(&renderer->assets.meshes, mesh, "mesh", error);
    if (index == NO_INDEX)
        return false;

    // A frame uploads every row that has changed.
    bool was_drawn = !renderer->assets.mesh_table.is_changed.items[index];
    asset_mesh built;
    bool done = build(renderer, desc, was_drawn, topology_of(renderer, index), &built, error) &&
                edit_mesh(renderer, index, &built, error);
    mesh_free(&built);
    return done || fail_within(error, "%s", __func__);
}

void ql_mesh_destroy(ql_renderer *renderer, ql_mesh mesh)
{
    uint32_t index = renderer && mesh.id ? FIND(renderer, &renderer->assets.meshes, mesh, "mesh") : NO_INDEX;
    if (index != NO_INDEX) {
        pool_end_id(&renderer->assets.meshes, index);
        library_release_mesh(&renderer->assets, index);
    }
}
