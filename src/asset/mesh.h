// Turns triangles into clusters.
#pragma once

#include "asset/cluster_shared.h"
#include "asset/field_shared.h"
#include "asset/material.h"
#include "asset/swatch.h"
#include "base/error.h"
#include "base/jobs.h"

// What the mesh will be drawn with, so that its coarse levels can cover as much as it does.
typedef struct mesh_material {
    bool is_known;
    bool double_sided;
    const texture_swatch *mask; // NULL unless a texture cuts it out.
    texture_use mask_use;
    float mask_cutoff; // For the texture's alpha times the vertices'.
} mesh_material;

// `swatch` is that of the base colour's texture, or NULL.
static inline mesh_material mesh_material_from(const asset_material *material, const texture_swatch *swatch)
{
    bool is_masked = material->alpha_cutoff > 0 && material->base_color.w > 0;
    return (mesh_material){true, material->double_sided, is_masked ? swatch : NULL, material->textures[SLOT_BASE_COLOR],
                           is_masked ? material->alpha_cutoff / material->base_color.w : 0};
}

// As cluster_shared.h has them. Zeroed, there are none.
typedef struct mesh_bindings {
    const uint32_t *numbers; // A row for each vertex.
    const uint32_t *rows;
    uint32_t row_count, set_count, target_count;
} mesh_bindings;

static inline size_t binding_words(uint32_t set_count, uint32_t target_count)
{
    return (size_t)set_count * BINDING_SET_WORDS + (size_t)target_count * BINDING_TARGET_WORDS;
}

// Borrowed arrays, tightly packed. All but the positions may be NULL.
typedef struct mesh_source {
    uint32_t vertex_count;
    const float3 *positions;
    const float3 *normals;
    const float4 *tangents;
    const float2 *uvs[2];
    const float4 *colors;
    uint32_t index_count;
    const uint32_t *indices;
    bool needs_tangents;     // Generates them if there are normals and UVs, and no tangents.
    uint32_t tangent_uv_set; // The set that they are generated from.
    mesh_material material;
    struct progress *meter; // May be NULL.
    mesh_bindings bindings;
} mesh_source;

typedef struct mesh_page {
    size_t offset; // In asset_mesh.data; a multiple of 16.
    uint32_t size;
} mesh_page;

typedef struct asset_mesh {
    cluster_bounds *clusters; // Every level, in order of falling `coarser.error`.
    uint32_t cluster_count;   // 0 if every triangle was degenerate.
    mesh_page *pages;
    uint32_t page_count;
    uint8_t *data;
    size_t data_size;
    uint32_t triangle_count; // At full detail.
    float3 min, max;         // At full detail.
    float3 lod_min, lod_max; // Of every level.
    float3 centre;           // A sphere round every level.
    float radius;
    bool has_colors;
    size_t bindings_at; // In `data`, after the pages.
    uint32_t set_count, target_count;
    mesh_field field; // Zeroed if it is skinned, morphed or dynamic.
    uint16_t *field_points;
} asset_mesh;

// Of its points, which shaders read by the word.
static inline size_t field_bytes(const mesh_field *field)
{
    return ((size_t)field->size.x * field->size.y * field->size.z + 1) / 2 * sizeof(uint32_t);
}

// What it counts for in the budget for models.
static inline uint64_t mesh_bytes(const asset_mesh *mesh)
{
    return mesh->data_size + mesh->cluster_count * sizeof(cluster_bounds) + field_bytes(&mesh->field);
}

// Checks every index and number in `source`. The result does not depend on the number of threads.
bool mesh_build(const mesh_source *source, jobs *pool, asset_mesh *mesh, ql_error *error);
void mesh_free(asset_mesh *mesh);
