// Meshes in the cache.
#include "asset/mesh_import.h"

#include "asset/surface.h"

typedef struct lone_mesh {
    const mesh_source *source;
    asset_mesh *mesh;
    ql_error fault;
} lone_mesh;

uint64_t mesh_cost_us(uint32_t triangle_count)
{
    return 300 + 4 * (uint64_t)triangle_count;
}

static void add_array(cache_key *key, const void *array, size_t item_size, uint32_t count)
{
    *key = cache_key_add(*key, array, array ? item_size * count : 0);
}

static void add_material(cache_key *key, const mesh_material *material)
{
    const bool facts[] = {material->is_known, material->double_sided};
    *key = cache_key_add(*key, facts, sizeof facts);
    if (!material->mask)
        return;

    const texture_use *use = &material->mask_use;
    const uint32_t numbers[] = {use->uv_set, use->sampler.wrap_u, use->sampler.wrap_v};
    const float3 vectors[] = {use->u_from_uv1, use->v_from_uv1, {{material->mask_cutoff}}};
    *key = cache_key_add(*key, numbers, sizeof numbers);
    *key = cache_key_add(*key, vectors, sizeof vectors);
    *key = cache_key_add(*key, material->mask, sizeof *material->mask);
}

// The source is listed by position, so that a field which is added to it and not to the key stops the build.
#pragma GCC diagnostic error "-Wmissing-field-initializers"
bool mesh_identify(const mesh_source *source, cache_key *key)
{
    const mesh_source all = {source->vertex_count,
                             source->positions,
                             source->normals,
                             source->tangents,
                             {source->uvs[0], source->uvs[1]},
                             source->colors,
                             source->index_count,
                             source->indices,
                             source->needs_tangents,
                             source->tangent_uv_set,
                             source->material,
                             NULL,
                             source->bindings};
    if (all.vertex_count > SURFACE_MAX_VERTICES || all.index_count > SURFACE_MAX_INDICES)
        return false;

    const uint32_t numbers[] = {all.vertex_count,         all.index_count,    all.indices != NULL,
                                all.needs_tangents,       all.tangent_uv_set, all.bindings.set_count,
                                all.bindings.target_count};
    *key = cache_key_add(*key, numbers, sizeof numbers);
    add_array(key, all.positions, sizeof(float3), all.vertex_count);
    add_array(key, all.normals, sizeof(float3), all.vertex_count);
    add_array(key, all.tangents, sizeof(float4), all.vertex_count);
    add_array(key, all.uvs[0], sizeof(float2), all.vertex_count);
    add_array(key, all.uvs[1], sizeof(float2), all.vertex_count);
    add_array(key, all.colors, sizeof(float4), all.vertex_count);
    add_array(key, all.indices, sizeof(uint32_t), all.index_count);
    add_array(key, all.bindings.numbers, sizeof(uint32_t), all.vertex_count);
    add_array(key, all.bindings.rows,
              sizeof(uint32_t) * binding_words(all.bindings.set_count, all.bindings.target_count),
              all.bindings.row_count);
    add_material(key, &all.material);
    return true;
}

void mesh_pass(cache_stream *stream, asset_mesh *mesh)
{
    asset_mesh stored = *mesh;
    stored.clusters = NULL;
    stored.pages = NULL;
    stored.data = NULL;
    stored.field_points = NULL;
    cache_pass(stream, &stored, sizeof stored);

    stored.clusters = cache_pass_array(stream, mesh->clusters, stored.cluster_count * sizeof *stored.clusters);
    stored.pages = cache_pass_array(stream, mesh->pages, stored.page_count * sizeof *stored.pages);
    stored.data = cache_pass_array(stream, mesh->data, stored.data_size);
    stored.field_points = cache_pass_array(stream, mesh->field_points, field_bytes(&stored.field));
    *mesh = stored;
}

static bool identify_lone(void *subject, cache_key *key)
{
    return mesh_identify(((lone_mesh *)subject)->source, key);
}

static bool build_lone(void *subject, const importer *tools, progress *meter)
{
    lone_mesh *lone = subject;
    mesh_source source = *lone->source;
    source.meter = meter;
    return mesh_build(&source, tools->pool, lone->mesh, &lone->fault);
}

static void pass_lone(cache_stream *stream, void *subject)
{
    mesh_pass(stream, ((lone_mesh *)subject)->mesh);
}

static void discard_lone(void *subject)
{
    mesh_free(((lone_mesh *)subject)->mesh);
}

bool mesh_import(const mesh_source *source, const importer *tools, asset_mesh *mesh, ql_error *error)
{
    static const import_recipe recipe = {identify_lone, build_lone, pass_lone, discard_lone};
    *mesh = (asset_mesh){0};
    lone_mesh lone = {.source = source, .mesh = mesh};
    import_item item = {&recipe, &lone,
                        .cost_us = mesh_cost_us((source->indices ? source->index_count : source->vertex_count) / 3)};
    return import_run(tools, "mesh", &item, 1) ? error_forward(&lone.fault, error) : fail_memory(error);
}
