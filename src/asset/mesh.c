// Turns triangles into pages of clusters.
#include "asset/mesh.h"

#include "asset/cluster.h"
#include "base/maths.h"

#include <stdlib.h>

enum {
    CLUSTERS_PER_JOB = 64
};

typedef struct cluster_layout {
    cluster_header header;
    uint32_t size;
} cluster_layout;

typedef struct packer {
    const surface *source;
    const cluster *clusters;
    cluster_layout *layouts;
    asset_mesh *mesh;
} packer;

static uint32_t batch_end(const packer *work, uint32_t batch)
{
    return MIN((batch + 1) * CLUSTERS_PER_JOB, work->mesh->cluster_count);
}

static void measure_batch(void *context, uint32_t batch)
{
    const packer *work = context;
    for (uint32_t i = batch * CLUSTERS_PER_JOB; i < batch_end(work, batch); i++) {
        work->layouts[i].size = cluster_lay_out(work->source, &work->clusters[i], &work->layouts[i].header);
        work->mesh->clusters[i] = cluster_bound(work->source, &work->clusters[i]);
    }
}

static void pack_batch(void *context, uint32_t batch)
{
    const packer *work = context;
    const asset_mesh *mesh = work->mesh;
    for (uint32_t i = batch * CLUSTERS_PER_JOB; i < batch_end(work, batch); i++) {
        void *words = mesh->data + mesh->pages[mesh->clusters[i].page].offset + mesh->clusters[i].page_offset;
        cluster_pack(work->source, &work->clusters[i], &work->layouts[i].header, words);
    }
}

// Fills pages in the clusters' order, so that each page covers one part of the mesh.
static bool allocate_pages(asset_mesh *mesh, const cluster_layout *layouts)
{
    for (uint32_t i = 0; i < mesh->cluster_count; i++)
        mesh->data_size += layouts[i].size;

    // Every page but the last is more than half full.
    mesh->pages = calloc(mesh->data_size / (CLUSTER_PAGE_BYTES / 2) + 1, sizeof *mesh->pages);
    mesh->data = calloc(MAX(mesh->data_size, 1), 1);
    if (!mesh->pages || !mesh->data)
        return false;

    mesh->page_count = 1;
    for (uint32_t i = 0; i < mesh->cluster_count; i++) {
        mesh_page *page = &mesh->pages[mesh->page_count - 1];
        if (page->size + layouts[i].size > CLUSTER_PAGE_BYTES) {
            mesh->pages[mesh->page_count++].offset = page->offset + page->size;
            page++;
        }
        mesh->clusters[i].page = mesh->page_count - 1;
        mesh->clusters[i].page_offset = page->size;
        page->size += layouts[i].size;
    }
    return true;
}

static bool pack_clusters(const surface *source, const cluster_list *clusters, jobs *pool, asset_mesh *mesh)
{
    packer work = {source, clusters->items, calloc(clusters->count, sizeof(cluster_layout)), mesh};
    mesh->cluster_count = clusters->count;
    mesh->clusters = calloc(clusters->count, sizeof *mesh->clusters);
    uint32_t batch_count = divide_up(clusters->count, CLUSTERS_PER_JOB);

    bool done = work.layouts && mesh->clusters;
    if (done) {
        jobs_for(pool, batch_count, measure_batch, &work);
        done = allocate_pages(mesh, work.layouts);
    }
    if (done)
        jobs_for(pool, batch_count, pack_batch, &work);
    free(work.layouts);
    return done;
}

static void describe(const surface *source, const cluster_list *clusters, asset_mesh *mesh)
{
    mesh->triangle_count = source->index_count / 3;

    mesh->has_colors = source->colors != NULL;
    mesh->min = mesh->lod_min = source->min;
    mesh->max = mesh->lod_max = source->max;
    mesh->centre = glms_vec3_center(source->min, source->max);
    for (uint32_t i = 0; i < clusters->count; i++)
        mesh->radius = fmaxf(mesh->radius, cluster_reach(source, &clusters->items[i], mesh->centre));
}

bool mesh_build(const mesh_source *source, jobs *pool, asset_mesh *mesh, ql_error *error)
{
    *mesh = (asset_mesh){0};
    surface prepared;
    cluster_list clusters = {0};

    bool done = surface_prepare(source, &prepared, error);
    if (done && prepared.index_count > 0) {
        done = (cluster_split(prepared.positions, prepared.indices, prepared.index_count, pool, &clusters) &&
                pack_clusters(&prepared, &clusters, pool, mesh)) ||
               fail_memory(error);
        describe(&prepared, &clusters, mesh);
    }

    free(clusters.items);
    surface_free(&prepared);
    if (!done)
        mesh_free(mesh);
    return done;
}

void mesh_free(asset_mesh *mesh)
{
    free(mesh->clusters);
    free(mesh->pages);
    free(mesh->data);
    *mesh = (asset_mesh){0};
}
