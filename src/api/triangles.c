// qianli/triangles.h
#include "api/checks.h"
#include "asset/meshopt_shim.h"
#include "base/points.h"

#include <qianli/triangles.h>

static const mesh_bvh *triangles_of(const library *assets, uint32_t mesh)
{
    return &((const library_mesh *)pool_at(&assets->meshes, mesh))->triangles;
}

typedef struct totals {
    uint64_t vertices, triangles;
} totals;

static void count_mesh(const mesh_bvh *mesh, totals *sum)
{
    for (uint32_t offset = 0; offset < mesh->full.word_count;
         offset += bvh_cluster_words(bvh_cluster_at(mesh, offset))) {
        sum->vertices += bvh_vertex_count(bvh_cluster_at(mesh, offset));
        sum->triangles += bvh_triangle_count(bvh_cluster_at(mesh, offset));
    }
}

static bool is_too_many(totals sum)
{
    return 3 * sum.triangles > UINT32_MAX;
}

static bool allocate(totals sum, ql_triangles *result, ql_error *error)
{
    if (is_too_many(sum))
        return fail(error, QL_ERROR_LIMIT,
                    "there are too many triangles for 32-bit indices; ask for one node at a time");

    result->positions = memory_zeroed(sum.vertices + 1, sizeof *result->positions);
    result->indices = memory_zeroed(sum.triangles + 1, 3 * sizeof *result->indices);
    result->materials = memory_zeroed(sum.triangles + 1, sizeof *result->materials);
    return (result->positions && result->indices && result->materials) || fail_memory(error);
}

static void add_mesh(const mesh_bvh *mesh, const affine *placement, uint32_t material, ql_triangles *result)
{
    bool is_mirrored = glms_mat3_det(placement->linear) < 0;
    for (uint32_t offset = 0; offset < mesh->full.word_count;
         offset += bvh_cluster_words(bvh_cluster_at(mesh, offset))) {
        const bvh_cluster *cluster = bvh_cluster_at(mesh, offset);
        for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++) {
            for (uint32_t corner = 0; corner < 3; corner++)
                result->indices[3 * (size_t)result->triangle_count + corner] =
                    result->vertex_count + bvh_corner(bvh_triangles(cluster)[i], is_mirrored ? 2 - corner : corner);
            result->materials[result->triangle_count++] = material;
        }

        // Adding zero turns -0 into 0, so that equal positions have equal bytes.
        for (uint32_t i = 0; i < bvh_vertex_count(cluster); i++) {
            float3 own = bvh_position(cluster, i);
            ql_vec3 at = point_narrow(affine_apply(placement, (ql_point){own.x, own.y, own.z}));
            result->positions[result->vertex_count++] = (ql_vec3){at.x + 0.0f, at.y + 0.0f, at.z + 0.0f};
        }
    }
}

static bool weld(ql_triangles *result, ql_error *error)
{
    uint32_t *numbers = memory_zeroed(result->vertex_count + 1, sizeof *numbers);
    if (!numbers || !shim_number_positions(numbers, (const float *)result->positions, result->vertex_count)) {
        memory_free(numbers);
        return fail_memory(error);
    }

    uint32_t count = 0;
    for (uint32_t i = 0; i < result->vertex_count; i++)
        if (numbers[i] == count)
            result->positions[count++] = result->positions[i];
    for (size_t i = 0; i < 3 * (size_t)result->triangle_count; i++)
        result->indices[i] = numbers[result->indices[i]];
    result->vertex_count = count;
    memory_free(numbers);
    return true;
}

// `meshes` maps the parts' meshes to the library's.
static bool gather(const library *assets, const uint32_t *meshes, const model_part *parts, uint32_t count,
                   const affine *from_model, ql_triangles *result, ql_error *error)
{
    totals sum = {0};
    for (uint32_t i = 0; i < count && !is_too_many(sum); i++)
        count_mesh(triangles_of(assets, meshes[parts[i].mesh]), &sum);

    bool has_room = allocate(sum, result, error);
    for (uint32_t i = 0; has_room && i < count; i++) {
        affine placement = affine_multiply(from_model, &parts[i].model_from_mesh);
        add_mesh(triangles_of(assets, meshes[parts[i].mesh]), &placement, parts[i].material, result);
    }
    if (has_room && weld(result, error))
        return true;

    ql_triangles_free(result);
    return false;
}

bool ql_model_triangles(ql_renderer *renderer, ql_model model, uint32_t node, ql_triangles *triangles, ql_error *error)
{
    if (triangles)
        *triangles = (ql_triangles){0};
    uint32_t index = NEED(renderer, error) ? FIND_OR_FAIL(&renderer->assets.models, model, "model", error) : NO_INDEX;
    if (index == NO_INDEX || !NEED(triangles, error))
        return false;

    const library_model *found = library_model_at(&renderer->assets, index);
    const asset_model *asset = &found->asset;
    if (!found->is_loaded)
        return fail(error, QL_ERROR_ARGUMENT, "%s: " NOT_LOADED, __func__);
    if (node != QL_NO_NODE && !model_has_node(asset, node))
        return fail(error, QL_ERROR_ARGUMENT, "%s: the model's scene has no node %u", __func__, node);

    part_range parts =
        node == QL_NO_NODE ? (part_range){0, asset->info.instance_count} : model_parts_under(asset, node);
    for (uint32_t i = parts.first; found->is_streamed && i < parts.end; i++)
        if (triangles_of(&renderer->assets, found->meshes.items[asset->parts[i].mesh])->full.triangle_count == 0)
            return fail(error, QL_ERROR_ARGUMENT, "%s: the model streams, and those meshes are not loaded now",
                        __func__);

    affine from_model = node == QL_NO_NODE ? affine_identity() : node_from_model(asset, node);
    return gather(&renderer->assets, found->meshes.items, asset->parts + parts.first, parts.end - parts.first,
                  &from_model, triangles, error) ||
           fail_within(error, "%s", __func__);
}

bool ql_mesh_triangles(ql_renderer *renderer, ql_mesh mesh, ql_triangles *triangles, ql_error *error)
{
    if (triangles)
        *triangles = (ql_triangles){0};
    uint32_t index = NEED(renderer, error) ? FIND_OR_FAIL(&renderer->assets.meshes, mesh, "mesh", error) : NO_INDEX;
    const model_part whole = {.model_from_mesh = affine_identity()};
    return index != NO_INDEX && NEED(triangles, error) &&
           gather(&renderer->assets, &index, &whole, 1, &whole.model_from_mesh, triangles, error);
}

void ql_triangles_free(ql_triangles *triangles)
{
    if (!triangles)
        return;

    memory_free(triangles->positions);
    memory_free(triangles->indices);
    memory_free(triangles->materials);
    *triangles = (ql_triangles){0};
}
