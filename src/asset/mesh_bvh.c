// Copies a mesh's triangles, and builds their tree a piece at a time.
#include "asset/mesh_bvh.h"

#include "asset/half.h"
#include "base/pool.h"

#include <xxhash.h>

_Static_assert(sizeof(bvh_cluster) == BVH_CLUSTER_WORDS * sizeof(uint32_t), "clusters are found by this");

static const cluster_header *drawn_cluster(const asset_mesh *mesh, const cluster_bounds *bounds)
{
    size_t offset = mesh->pages[CLUSTER_PAGE(*bounds)].offset + CLUSTER_OFFSET_BYTES(*bounds);
    return (const cluster_header *)(mesh->data + offset);
}

static bvh_cluster describe_cluster(const asset_mesh *mesh, const cluster_bounds *bounds)
{
    const cluster_header *header = drawn_cluster(mesh, bounds);
    bool is_wide = header->counts >> 16U & CLUSTER_WIDE_POSITIONS;
    return (bvh_cluster){header->origin, is_wide ? 0 : header->step, header->counts & 0xFFFFU, bounds->place};
}

static void copy_cluster(const asset_mesh *mesh, const cluster_bounds *bounds, cluster_copies *copies)
{
    const cluster_header *header = drawn_cluster(mesh, bounds);
    bvh_cluster cluster = describe_cluster(mesh, bounds);
    uint32_t triangle_count = bvh_triangle_count(&cluster);
    uint32_t position_words = bvh_cluster_words(&cluster) - BVH_CLUSTER_WORDS - triangle_count;

    uint32_t *words = copies->words + copies->word_count;
    memcpy(words, &cluster, sizeof cluster);
    memcpy(words + BVH_CLUSTER_WORDS, header + 1, triangle_count * sizeof *words);
    memcpy(words + BVH_CLUSTER_WORDS + triangle_count,
           (const uint32_t *)header + (header->positions_and_normals & 0xFFFFU), position_words * sizeof *words);
    copies->word_count += bvh_cluster_words(&cluster);
    copies->cluster_count++;
    copies->triangle_count += triangle_count;
    copies->error = fmaxf(copies->error, bounds->own.error);
}

static bool is_in_cut(const cluster_bounds *bounds, float error)
{
    return error > 0 ? bounds->own.error <= error && error < bounds->coarser.error : bounds->level == 0;
}

static bool copy_cut(const asset_mesh *mesh, float error, cluster_copies *copies)
{
    size_t word_count = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        if (is_in_cut(&mesh->clusters[i], error)) {
            bvh_cluster cluster = describe_cluster(mesh, &mesh->clusters[i]);
            word_count += bvh_cluster_words(&cluster);
        }
    }

    copies->words = word_count < BVH_UNBUILT ? memory_allocate((word_count + 1) * sizeof *copies->words) : NULL;
    for (uint32_t i = 0; copies->words && i < mesh->cluster_count; i++)
        if (is_in_cut(&mesh->clusters[i], error))
            copy_cluster(mesh, &mesh->clusters[i], copies);
    return copies->words != NULL;
}

// A mesh's units are nearly always metres, and a proxy must not open a wall.
static float proxy_error(const asset_mesh *mesh)
{
    const uint32_t few_triangles = 256;
    const float share_of_radius = 0.01f;
    const float most = 0.025f;
    return mesh->triangle_count <= few_triangles ? 0 : fminf(share_of_radius * mesh->radius, most);
}

static bool copy_colors(const asset_mesh *mesh, mesh_bvh *tree)
{
    uint32_t *next = tree->colors = memory_allocate(((size_t)tree->full.word_count / 2 + 1) * sizeof *tree->colors);
    for (uint32_t i = 0; next && i < mesh->cluster_count; i++) {
        const cluster_header *header = drawn_cluster(mesh, &mesh->clusters[i]);
        const uint16_t *halves = (const uint16_t *)((const uint32_t *)header + (header->tangents_and_colors >> 16U));
        for (uint32_t vertex = 0; is_in_cut(&mesh->clusters[i], 0) && vertex < (header->counts & 255U); vertex++) {
            float4 color;
            for (size_t channel = 0; channel < 4; channel++)
                color.raw[channel] = fminf(amount_from_half(*halves++), 1);
            *next++ = pack_color(color);
        }
    }
    return next != NULL;
}

static bool copy_bindings(const asset_mesh *mesh, mesh_bvh *tree)
{
    size_t row_bytes = mesh->data_size - mesh->bindings_at;
    uint32_t *rows = memory_allocate(row_bytes + sizeof *rows);
    uint32_t *next = memory_allocate(((size_t)tree->full.word_count / 2 + 1) * sizeof *next);
    tree->bindings = (mesh_bindings){next, rows, .set_count = mesh->set_count, mesh->target_count};
    if (!rows || !next)
        return false;

    memcpy(rows, mesh->data + mesh->bindings_at, row_bytes);
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        const cluster_header *header = drawn_cluster(mesh, &mesh->clusters[i]);
        size_t count = is_in_cut(&mesh->clusters[i], 0) ? header->counts & 255U : 0;
        const uint32_t *positions = (const uint32_t *)header + (header->positions_and_normals & 0xFFFFU);
        memcpy(next, positions + count * (header->counts >> 16U & CLUSTER_WIDE_POSITIONS ? 3 : 2),
               count * sizeof *next);
        next += count;
    }
    return true;
}

// Those that span too much to be on the grid cannot be a lightmap's.
static uint64_t hash_second_uvs(const asset_mesh *mesh)
{
    uint64_t key = 0;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        const cluster_header *header = drawn_cluster(mesh, &mesh->clusters[i]);
        const uint32_t *uvs = (const uint32_t *)header + (header->uvs >> 16U);
        if (header->uvs >> 16U == 0)
            return 0;
        if (!is_in_cut(&mesh->clusters[i], 0) || header->counts >> 16U & CLUSTER_WIDE_UVS << 1U)
            continue;

        for (uint32_t corner = 0; corner < 3 * mesh->clusters[i].triangle_count; corner++) {
            uint32_t word = uvs[bvh_corner(((const uint32_t *)(header + 1))[corner / 3], corner % 3)];
            const float uv[] = {header->uv_origin[1].x + (float)(word & UINT16_MAX) * CLUSTER_UV_STEP,
                                header->uv_origin[1].y + (float)(word >> 16U) * CLUSTER_UV_STEP};
            key += glms_vec2_max((float2){{fabsf(uv[0] - 0.5f), fabsf(uv[1] - 0.5f)}}) <= 0.5f
                       ? XXH3_64bits(uv, sizeof uv)
                       : 0;
        }
    }
    return key;
}

bool bvh_create_with(const asset_mesh *mesh, float error, mesh_bvh *tree)
{
    *tree = (mesh_bvh){.second_uv_key = hash_second_uvs(mesh)};
    return copy_cut(mesh, error, &tree->proxy) && copy_cut(mesh, 0, &tree->full);
}

bool bvh_create(const asset_mesh *mesh, mesh_bvh *tree)
{
    return bvh_create_with(mesh, proxy_error(mesh), tree) && (!mesh->has_colors || copy_colors(mesh, tree)) &&
           (mesh->set_count + mesh->target_count == 0 || copy_bindings(mesh, tree));
}

void bvh_free(mesh_bvh *tree)
{
    memory_free(tree->full.words);
    memory_free(tree->proxy.words);
    memory_free(tree->colors);
    memory_free((void *)tree->bindings.numbers);
    memory_free((void *)tree->bindings.rows);
    ARRAY_FREE(tree->nodes);
    *tree = (mesh_bvh){0};
}

static bvh_span vertex_span(const bvh_cluster *cluster, uint32_t vertex)
{
    return span_at(glms_vec4(bvh_position(cluster, vertex), 0));
}

bool bvh_plant(mesh_bvh *tree)
{
    if (tree->nodes.count > 0 || tree->full.cluster_count == 0)
        return true;

    bvh_item *items = memory_zeroed(tree->full.cluster_count, sizeof *items);
    for (uint32_t i = 0, offset = 0; items && i < tree->full.cluster_count; i++) {
        const bvh_cluster *cluster = bvh_cluster_at(tree, offset);
        items[i] = (bvh_item){span_empty(), BVH_UNBUILT | offset};
        for (uint32_t vertex = 0; vertex < bvh_vertex_count(cluster); vertex++)
            items[i].box = span_join(items[i].box, vertex_span(cluster, vertex));
        offset += bvh_cluster_words(cluster);
    }

    bool is_built = items && bvh_build(&tree->nodes, items, tree->full.cluster_count, NULL, NULL) != NO_INDEX;
    memory_free(items);
    return is_built;
}

bvh_item bvh_triangle_item(const bvh_cluster *cluster, uint32_t triangle)
{
    bvh_item item = {span_empty(), bvh_triangles(cluster)[triangle]};
    for (uint32_t corner = 0; corner < 3; corner++)
        item.box = span_join(item.box, vertex_span(cluster, bvh_corner(item.word, corner)));
    return item;
}

typedef struct opened_cluster {
    uint32_t *words;
    uint32_t first_triangle;
} opened_cluster;

static uint32_t store_leaf(void *context, const bvh_item *items, uint32_t first, uint32_t count)
{
    const opened_cluster *cluster = context;
    for (uint32_t i = first; i < first + count; i++)
        cluster->words[cluster->first_triangle + i] =
            items[i].word | i << 24U | (i + 1 == first + count ? BVH_LAST_IN_LEAF : 0);
    return BVH_LEAF | (cluster->first_triangle + first);
}

bool bvh_open(mesh_bvh *tree, uint32_t node, uint32_t child)
{
    uint32_t offset = BVH_OFFSET(tree->nodes.items[node].children[child]);
    const bvh_cluster *cluster = bvh_cluster_at(tree, offset);
    bvh_item items[CLUSTER_MAX_TRIANGLES] = {0};
    for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++)
        items[i] = bvh_triangle_item(cluster, i);

    opened_cluster opened = {tree->full.words, offset + BVH_CLUSTER_WORDS};
    uint32_t root = bvh_build(&tree->nodes, items, bvh_triangle_count(cluster), store_leaf, &opened);
    if (root != NO_INDEX)
        tree->nodes.items[node].children[child] = root;
    return root != NO_INDEX;
}
