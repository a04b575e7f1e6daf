#include "scene/library.h"
#include "scene/rays/rays_shared.h"

enum {
    SENT_BYTES_PER_FRAME = 512 << 10,
    SHAPE_EFFORT_BYTES = 4 << 10,
    PROMPT_TRIANGLES = 1024, // So few are built within the frame, so that a small mesh can change in every one.
};

typedef struct shape_job {
    uint32_t mesh;
    cluster_copies source;
    bvh_nodes nodes;
    ray_triangle *triangles; // NULL if memory ran out.
    gpu_buffer buffer;
} shape_job;

typedef struct shape_batch {
    jobs *workers;
    task building;
    ray_detail detail;
    gpu_shipment shipment;
    uint32_t count, installed;
    shape_job items[];
} shape_batch;

static library_mesh *mesh_at(const library *assets, uint32_t index)
{
    return pool_at(&assets->meshes, index);
}

static void note_change(shape_shelf *shelf, uint32_t mesh, graph *frame)
{
    if (table_extend(&shelf->rows, mesh + 1) && ARRAY_PUSH(shelf->waiting, mesh))
        *(ray_mesh *)table_edit(&shelf->rows, mesh) = (ray_mesh){0};
    else
        graph_fail(frame, QL_ERROR_MEMORY, "out of memory");
}

// A shelf that nobody uses any more must not gather changes for ever.
static void list_all(library *assets, ray_detail detail, graph *frame)
{
    shape_shelf *shelf = &assets->shapes[detail];
    shelf->rows.row_size = sizeof(ray_mesh);
    shelf->waiting.count = 0;
    for (uint32_t mesh = 0; mesh < assets->meshes.slots.count; mesh++)
        if (!mesh_at(assets, mesh)->shapes[detail].buffer.block)
            note_change(shelf, mesh, frame);
}

void shapes_note_changes(library *assets, graph *frame)
{
    for (ray_detail detail = 0; detail < RAY_DETAILS; detail++) {
        shape_shelf *shelf = &assets->shapes[detail];
        for (uint32_t i = 0; shelf->rows.row_size && i < assets->mesh_table.changed.count; i++)
            note_change(shelf, assets->mesh_table.changed.items[i], frame);
        if (shelf->waiting.count > 2 * assets->meshes.slots.count)
            list_all(assets, detail, frame);
    }
}

typedef struct leaf_source {
    const ray_triangle *unsorted;
    ray_triangle *sorted;
} leaf_source;

static uint32_t store_leaf(void *context, const bvh_item *items, uint32_t first, uint32_t count)
{
    const leaf_source *triangles = context;
    for (uint32_t i = first; i < first + count; i++)
        triangles->sorted[i] = triangles->unsorted[items[i].word];
    triangles->sorted[first + count - 1].vertices |= BVH_LAST_IN_LEAF;
    return BVH_LEAF | first;
}

static void list_triangles(const cluster_copies *source, ray_triangle *triangles, bvh_item *items)
{
    const uint32_t vertex_bits = 0xffffff;
    for (uint32_t offset = 0, count = 0; offset < source->word_count;) {
        const bvh_cluster *cluster = (const bvh_cluster *)(source->words + offset);
        for (uint32_t i = 0; i < bvh_triangle_count(cluster); i++, count++) {
            uint32_t word = bvh_triangles(cluster)[i];
            float3 corner = bvh_position(cluster, bvh_corner(word, 0));
            triangles[count] = (ray_triangle){corner,
                                              word & vertex_bits,
                                              glms_vec3_sub(bvh_position(cluster, bvh_corner(word, 1)), corner),
                                              cluster->place,
                                              glms_vec3_sub(bvh_position(cluster, bvh_corner(word, 2)), corner),
                                              0};
            items[count] = (bvh_item){bvh_triangle_item(cluster, i).box, count};
        }
        offset += bvh_cluster_words(cluster);
    }
}

static void build_shape(void *context, uint32_t index)
{
    shape_job *job = &((shape_batch *)context)->items[index];
    uint32_t count = job->source.triangle_count;
    ray_triangle *unsorted = memory_allocate(count * sizeof *unsorted);
    bvh_item *items = memory_allocate(count * sizeof *items);
    leaf_source triangles = {unsorted, memory_allocate(count * sizeof *unsorted)};
    bool has_memory = unsorted && items && triangles.sorted;
    if (has_memory)
        list_triangles(&job->source, unsorted, items);

    if (has_memory && bvh_build(&job->nodes, items, count, store_leaf, &triangles) != NO_INDEX)
        job->triangles = triangles.sorted;
    else
        memory_free(triangles.sorted);
    memory_free(unsorted);
    memory_free(items);
}

// A proxy is taken over, so that its mesh may change or go meanwhile. Full detail is only borrowed.
static shape_batch *start_batch(library *assets, ray_detail detail, jobs *workers)
{
    index_list *waiting = &assets->shapes[detail].waiting;
    shape_batch *batch = memory_zeroed(1, sizeof *batch + waiting->count * sizeof(shape_job));
    if (!batch)
        return NULL;

    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        library_mesh *mesh = mesh_at(assets, waiting->items[i]);
        mesh_shape *shape = &mesh->shapes[detail];
        cluster_copies *source = detail == RAYS_FULL ? &mesh->triangles.full : &mesh->triangles.proxy;
        if (source->triangle_count == 0 || shape->is_being_built || shape->buffer.block)
            continue;

        batch->items[batch->count++] = (shape_job){waiting->items[i], .source = *source};
        triangle_count += source->triangle_count;
        shape->is_being_built = true;
        if (detail == RAYS_COARSE)
            *source = (cluster_copies){0};
    }

    waiting->count = 0;
    batch->detail = detail;
    batch->workers = triangle_count > PROMPT_TRIANGLES ? workers : NULL;
    batch->building = (task){.function = build_shape, .context = batch, .count = batch->count};
    jobs_start(batch->workers, &batch->building);
    return batch;
}

static void free_job(const shape_batch *batch, shape_job *job, gpu *device)
{
    if (batch->detail == RAYS_COARSE)
        memory_free(job->source.words);
    ARRAY_FREE(job->nodes);
    memory_free(job->triangles);
    gpu_buffer_destroy(device, &job->buffer);
}

static void free_batch(shape_shelf *shelf, gpu *device)
{
    shape_batch *batch = shelf->batch;
    jobs_wait(batch->workers, &batch->building);
    for (uint32_t i = batch->installed; i < batch->count; i++)
        free_job(batch, &batch->items[i], device);
    gpu_shipment_free(device, &batch->shipment);
    memory_free(batch);
    shelf->batch = NULL;
}

static bool post_shape(gpu *device, shape_batch *batch, shape_job *job)
{
    uint64_t node_bytes = job->nodes.count * sizeof(bvh_node);
    uint64_t triangle_bytes = job->source.triangle_count * sizeof(ray_triangle);
    gpu_shipment_open(device, &batch->shipment);
    bool is_posted = job->triangles &&
                     gpu_buffer_create(device, GPU_MEMORY_DEVICE, node_bytes + triangle_bytes, &job->buffer) &&
                     gpu_upload_bulk(device, &job->buffer, 0, job->nodes.items, node_bytes) &&
                     gpu_upload_bulk(device, &job->buffer, node_bytes, job->triangles, triangle_bytes);
    gpu_shipment_open(device, NULL);
    return is_posted;
}

// A mesh that has changed or gone since is no longer waiting for it.
static void install(library *assets, ray_detail detail, shape_job *job)
{
    mesh_shape *shape = &mesh_at(assets, job->mesh)->shapes[detail];
    if (!shape->is_being_built)
        return;

    *shape = (mesh_shape){job->buffer, false, job->source.triangle_count};
    *(ray_mesh *)table_edit(&assets->shapes[detail].rows, job->mesh) =
        (ray_mesh){job->buffer.address, job->nodes.count, job->source.error};
    job->buffer = (gpu_buffer){0};
}

// True once all of it has been.
static bool upload_batch(library *assets, shape_batch *batch, int64_t allowance_bytes, graph *frame)
{
    while (batch->installed < batch->count && allowance_bytes > 0) {
        shape_job *job = &batch->items[batch->installed];
        if (!job->buffer.block && !post_shape(assets->device, batch, job)) {
            graph_fail(frame, QL_ERROR_MEMORY, "there is no memory to trace rays through a mesh of %u triangles",
                       job->source.triangle_count);
            return true;
        }

        allowance_bytes -= SHAPE_EFFORT_BYTES +
                           (int64_t)gpu_shipment_send(assets->device, &batch->shipment, (uint64_t)allowance_bytes);
        if (batch->shipment.parcels.count > 0)
            return false;
        install(assets, batch->detail, job);
        free_job(batch, job, assets->device);
        batch->installed++;
    }
    return batch->installed == batch->count;
}

gpu_address shapes_update(library *assets, ray_detail detail, jobs *workers, graph *frame, graph_buffer uploads)
{
    shape_shelf *shelf = &assets->shapes[detail];
    if (!shelf->rows.row_size)
        list_all(assets, detail, frame);

    bool waits = detail == RAYS_FULL || graph_is_patient(frame);
    while (shelf->batch || shelf->waiting.count > 0) {
        shape_batch *batch = shelf->batch = shelf->batch ? shelf->batch : start_batch(assets, detail, workers);
        if (batch && waits)
            jobs_wait(batch->workers, &batch->building);
        if (!batch || !jobs_done(batch->workers, &batch->building) ||
            !upload_batch(assets, batch, waits ? INT64_MAX : SENT_BYTES_PER_FRAME, frame)) {
            graph_leave_out(frame);
            break;
        }
        free_batch(shelf, assets->device);
    }
    return table_upload(&shelf->rows, frame, uploads);
}

void shapes_free(shape_shelf *shelf, gpu *device)
{
    if (shelf->batch)
        free_batch(shelf, device);
    table_free(&shelf->rows, device);
    ARRAY_FREE(shelf->waiting);
}
