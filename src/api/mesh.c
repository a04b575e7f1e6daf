// qianli/mesh.h
#include "api/checks.h"
#include "asset/mesh_import.h"

#include <qianli/mesh.h>

ql_mesh ql_mesh_create(ql_renderer *renderer, const ql_mesh_desc *desc, ql_error *error)
{
    if (!NEED(renderer, error) || !NEED(desc, error) || !NEED(desc->positions, error))
        return (ql_mesh){0};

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
            return (ql_mesh){fail(error, QL_ERROR_ARGUMENT, "ql_mesh_create: material is a stale id")};
        source.material = ((const library_material *)pool_at(&renderer->assets.materials, material))->for_meshes;
    }

    importer tools = renderer->imports;
    tools.store = desc->no_cache ? NULL : tools.store;
    asset_mesh built;
    if (!mesh_import(&source, &tools, &built, error))
        return (ql_mesh){fail_within(error, "ql_mesh_create")};

    uint32_t index = library_add_mesh(&renderer->assets, &built, error);
    mesh_free(&built);
    return (ql_mesh){pool_id(&renderer->assets.meshes, index)};
}

void ql_mesh_destroy(ql_renderer *renderer, ql_mesh mesh)
{
    uint32_t index = renderer && mesh.id ? FIND(renderer, &renderer->assets.meshes, mesh, "mesh") : NO_INDEX;
    if (index != NO_INDEX) {
        pool_end_id(&renderer->assets.meshes, index);
        library_release_mesh(&renderer->assets, index);
    }
}
