// Turns triangles into pages of clusters, at every level of detail.
#include "asset/mesh.h"

#include "asset/field.h"
#include "asset/lod/hierarchy.h"
#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

// A group's clusters share their coarser error, so they stay together.
static int compare_coarseness(const void *first, const void *second)
{
    const packed_cluster *a = first;
    const packed_cluster *b = second;
    if (a->bounds.coarser.error != b->bounds.coarser.error)
        return a->bounds.coarser.error > b->bounds.coarser.error ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

// Fills pages in the clusters' order, so that the coarsest levels lie in the first.
static bool fill_pages(const packed_clusters *clusters, asset_mesh *mesh)
{
    for (uint32_t i = 0; i < clusters->count; i++)
        mesh->data_size += clusters->items[i].size;

    // Every page but the last is more than half full.
    mesh->pages = memory_zeroed(mesh->data_size / (CLUSTER_PAGE_BYTES / 2) + 1, sizeof *mesh->pages);
    mesh->data = memory_allocate(MAX(mesh->data_size, 1));
    mesh->clusters = memory_zeroed(MAX(clusters->count, 1), sizeof *mesh->clusters);
    if (!mesh->pages || !mesh->data || !mesh->clusters)
        return false;

    mesh->cluster_count = clusters->count;
    mesh->page_count = 1;
    for (uint32_t i = 0; i < clusters->count; i++) {
        const packed_cluster *packed = &clusters->items[i];
        mesh_page *page = &mesh->pages[mesh->page_count - 1];
        if (page->size + packed->size > CLUSTER_PAGE_BYTES) {
            mesh->pages[mesh->page_count++].offset = page->offset + page->size;
            page++;
        }
        mesh->clusters[i] = packed->bounds;
        mesh->clusters[i].place = CLUSTER_PLACE(mesh->page_count - 1, page->size);
        memcpy(mesh->data + page->offset + page->size, packed->words, packed->size);
        page->size += packed->size;
    }
    return true;
}

static void describe(const surface *source, const packed_clusters *clusters, asset_mesh *mesh)
{
    mesh->triangle_count = source->index_count / 3;
    mesh->has_colors = source->colors != NULL;
    mesh->min = mesh->lod_min = source->min;
    mesh->max = mesh->lod_max = source->max;
    mesh->centre = glms_vec3_center(source->min, source->max);
    for (uint32_t i = 0; i < clusters->count; i++) {
        mesh->lod_min = glms_vec3_minv(mesh->lod_min, clusters->items[i].min);
        mesh->lod_max = glms_vec3_maxv(mesh->lod_max, clusters->items[i].max);
        mesh->radius = fmaxf(mesh->radius, clusters->items[i].reach);
    }
}

bool mesh_gather(const surface *source, const packed_clusters *clusters, asset_mesh *mesh)
{
    describe(source, clusters, mesh);
    return fill_pages(clusters, mesh);
}

static bool append_bindings(const mesh_bindings *bindings, asset_mesh *mesh)
{
    size_t bytes = sizeof(uint32_t) * bindings->row_count * binding_words(bindings->set_count, bindings->target_count);
    uint8_t *data = bytes > 0 ? memory_resize(mesh->data, mesh->data_size + bytes) : NULL;
    if (!data)
        return bytes == 0;

    memcpy(data + mesh->data_size, bindings->rows, bytes);
    mesh->data = data;
    mesh->bindings_at = mesh->data_size;
    mesh->data_size += bytes;
    mesh->set_count = bindings->set_count;
    mesh->target_count = bindings->target_count;
    return true;
}

static bool build_levels(surface *prepared, const mesh_source *source, jobs *pool, asset_mesh *mesh)
{
    packed_clusters clusters = {0};
    bool done = (source->bindings.numbers || field_build(prepared, &source->material, mesh)) &&
                hierarchy_build(prepared, &source->material, pool, source->meter, &clusters);
    if (done) {
        qsort(clusters.items, clusters.count, sizeof *clusters.items, compare_coarseness);
        done = mesh_gather(prepared, &clusters, mesh) && append_bindings(&source->bindings, mesh);
    }
    hierarchy_free(&clusters);
    return done;
}

bool mesh_build(const mesh_source *source, jobs *pool, asset_mesh *mesh, ql_error *error)
{
    *mesh = (asset_mesh){0};
    surface prepared;
    bool done = surface_prepare(source, &prepared, error);
    if (done && prepared.index_count > 0)
        done = build_levels(&prepared, source, pool, mesh) || fail_memory(error);

    surface_free(&prepared);
    if (!done)
        mesh_free(mesh);
    return done;
}

void mesh_free(asset_mesh *mesh)
{
    memory_free(mesh->clusters);
    memory_free(mesh->pages);
    memory_free(mesh->data);
    memory_free(mesh->field_points);
    *mesh = (asset_mesh){0};
}
