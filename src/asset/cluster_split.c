// Splits triangles into clusters.
//
// meshoptimizer grows clusters greedily, on one thread, and fills each with whatever is left nearest. So the mesh is
// first halved at medians into small patches: they run in parallel, stay in the cache, and bound how far a cluster can
// straggle. On a smooth, well-connected patch, halving all the way down gives tighter clusters in far less time.
#include "asset/cluster.h"

#include "asset/meshopt_shim.h"
#include "base/arena.h"
#include "base/maths.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    PATCH_MAX_TRIANGLES = 4096 // Each patch ends in one part-filled cluster, which wastes 2 to 3%.
};

#define BOX_MOST_VERTICES_PER_TRIANGLE 0.78 // Greedy growth gets about 0.68 on a smooth surface.
#define LOOSE_VERTICES_PER_CORNER 0.9
#define CONE_WEIGHT 0.25f // meshoptimizer's advice where clusters are culled both by cone and by bounds.

typedef struct placed_triangle {
    float3 place; // Three times its centroid.
    uint32_t first_index;
} placed_triangle;

typedef struct splitter {
    const float3 *positions;
    const uint32_t *indices;
    placed_triangle *triangles;
    uint32_t triangle_count;
    uint32_t patch_count;  // A power of two. Patches are runs of `triangles`.
    cluster_list *results; // For each patch; empty if memory ran out.
} splitter;

// Patches hold whole numbers of full clusters.
static uint32_t patch_start(uint32_t triangle_count, uint32_t patch, uint32_t patch_count)
{
    uint64_t clusters_before = (uint64_t)divide_up(triangle_count, CLUSTER_MAX_TRIANGLES) * patch / patch_count;
    return (uint32_t)MIN(clusters_before * CLUSTER_MAX_TRIANGLES, triangle_count);
}

static int longest_axis(const placed_triangle *triangles, uint32_t count)
{
    float3 min = triangles[0].place;
    float3 max = min;
    for (uint32_t i = 1; i < count; i++) {
        min = glms_vec3_minv(min, triangles[i].place);
        max = glms_vec3_maxv(max, triangles[i].place);
    }
    float3 size = glms_vec3_sub(max, min);
    int axis = size.y > size.x ? 1 : 0;
    return size.z > size.raw[axis] ? 2 : axis;
}

// Ties go by the mesh's order, so that a row of a regular grid is cut once and not scattered.
static bool comes_before(const placed_triangle *a, const placed_triangle *b, int axis)
{
    return (a->place.raw[axis] < b->place.raw[axis]) |
           ((a->place.raw[axis] == b->place.raw[axis]) & (a->first_index < b->first_index));
}

// Hoare's selection: moves the `rank` lowest triangles to the front.
static void select_lowest(placed_triangle *triangles, uint32_t count, uint32_t rank, int axis)
{
    uint64_t random = count;
    int64_t low = 0;
    int64_t high = (int64_t)count - 1;
    while (low < high) {
        random = random * 6364136223846793005u + 1442695040888963407u; // Knuth's MMIX generator.
        placed_triangle pivot = triangles[low + (int64_t)(random >> 33u) % (high - low + 1)];
        int64_t left = low;
        int64_t right = high;
        while (left <= right) {
            while (comes_before(&triangles[left], &pivot, axis))
                left++;
            while (comes_before(&pivot, &triangles[right], axis))
                right--;
            if (left <= right) {
                placed_triangle moved = triangles[left];
                triangles[left++] = triangles[right];
                triangles[right--] = moved;
            }
        }
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
}

static void halve_patch(void *context, uint32_t patch)
{
    const splitter *work = context;
    uint32_t start = patch_start(work->triangle_count, patch, work->patch_count);
    uint32_t middle = patch_start(work->triangle_count, 2 * patch + 1, 2 * work->patch_count);
    uint32_t count = patch_start(work->triangle_count, patch + 1, work->patch_count) - start;
    select_lowest(work->triangles + start, count, middle - start, longest_axis(work->triangles + start, count));
}

// Orders triangles so that each run of this length is a box of its own.
static void halve_down_to_clusters(placed_triangle *triangles, uint32_t count, uint32_t run)
{
    while (count > run) {
        uint32_t middle = divide_up(count, run) / 2 * run;
        select_lowest(triangles, count, middle, longest_axis(triangles, count));
        halve_down_to_clusters(triangles + middle, count - middle, run);
        count = middle;
    }
}

// Gives the patch vertices of its own, since meshoptimizer's time grows with every vertex that it is shown.
// Returns the mesh's number for each of them; NULL when memory runs out.
static uint32_t *gather_patch(const splitter *work, uint32_t patch, arena *memory, uint32_t run, shim_meshlets *build)
{
    uint32_t start = patch_start(work->triangle_count, patch, work->patch_count);
    uint32_t triangle_count = patch_start(work->triangle_count, patch + 1, work->patch_count) - start;
    halve_down_to_clusters(work->triangles + start, triangle_count, run);

    size_t index_count = 3 * (size_t)triangle_count;
    uint32_t *mesh_indices = ARENA_NEW(memory, uint32_t, index_count);
    uint32_t *indices = ARENA_NEW(memory, uint32_t, index_count);
    if (!mesh_indices || !indices)
        return NULL;

    for (size_t i = 0; i < index_count; i++)
        mesh_indices[i] = work->indices[work->triangles[start + i / 3].first_index + i % 3];
    if (!shim_renumber(indices, mesh_indices, index_count, &build->vertex_count))
        return NULL;

    uint32_t *mesh_vertices = ARENA_NEW(memory, uint32_t, build->vertex_count);
    float3 *positions = ARENA_NEW(memory, float3, build->vertex_count);
    if (!mesh_vertices || !positions)
        return NULL;
    for (size_t i = 0; i < index_count; i++)
        mesh_vertices[indices[i]] = mesh_indices[i];

    // meshoptimizer squares areas, so the patch is brought to about unit size.
    float3 origin = work->positions[mesh_vertices[0]];
    float reach = FLT_MIN;
    for (size_t i = 0; i < build->vertex_count; i++) {
        positions[i] = glms_vec3_sub(work->positions[mesh_vertices[i]], origin);
        reach = fmaxf(reach, glms_vec3_max(glms_vec3_abs(positions[i])));
    }
    for (size_t i = 0; i < build->vertex_count; i++)
        positions[i] = glms_vec3_scale(positions[i], 1 / reach);

    build->indices = indices;
    build->index_count = index_count;
    build->positions = positions->raw;
    return mesh_vertices;
}

// Boxes that cut across many separate surfaces have many vertices, and wide cones.
static bool boxes_will_do(const shim_meshlets *build)
{
    uint32_t triangle_count = (uint32_t)(build->index_count / 3);
    uint32_t vertex_count = 0;
    for (size_t i = 0; i < build->meshlet_count; i++)
        vertex_count += build->meshlets[i].vertex_count;
    return build->meshlet_count == 1 || (build->meshlet_count == divide_up(triangle_count, CLUSTER_MAX_TRIANGLES) &&
                                         vertex_count <= BOX_MOST_VERTICES_PER_TRIANGLE * triangle_count);
}

static bool build_meshlets(shim_meshlets *build, bool is_loose, arena *memory)
{
    size_t most = meshopt_buildMeshletsBound(build->index_count, build->max_vertices, build->max_triangles);
    build->meshlets = ARENA_NEW(memory, struct meshopt_Meshlet, most);
    build->meshlet_vertices = ARENA_NEW(memory, uint32_t, most * build->max_vertices);
    build->meshlet_triangles = ARENA_NEW(memory, uint8_t, most * build->max_triangles * 3);
    return build->meshlets && build->meshlet_vertices && build->meshlet_triangles && shim_scan_meshlets(build) &&
           (is_loose || boxes_will_do(build) || shim_build_meshlets(build));
}

// `mesh_vertices` is NULL if the meshlets' vertices are the mesh's own. The list stays empty if memory runs out.
static void take_meshlets(const shim_meshlets *build, const uint32_t *mesh_vertices, cluster_list *result)
{
    result->items = memory_zeroed(build->meshlet_count, sizeof(cluster));
    while (result->items && result->count < build->meshlet_count) {
        const struct meshopt_Meshlet *meshlet = &build->meshlets[result->count];
        const uint32_t *vertices = &build->meshlet_vertices[meshlet->vertex_offset];
        cluster *made = &result->items[result->count++];
        made->vertex_count = meshlet->vertex_count;
        made->triangle_count = meshlet->triangle_count;
        for (uint32_t i = 0; i < made->vertex_count; i++)
            made->vertices[i] = mesh_vertices ? mesh_vertices[vertices[i]] : vertices[i];
        memcpy(made->corners, &build->meshlet_triangles[meshlet->triangle_offset], 3 * (size_t)made->triangle_count);
    }
}

static void split_patch(void *context, uint32_t patch)
{
    const splitter *work = context;
    arena memory = {0};
    shim_meshlets build = {
        .max_vertices = CLUSTER_MAX_VERTICES, .max_triangles = CLUSTER_MAX_TRIANGLES, .cone_weight = CONE_WEIGHT};
    const uint32_t *mesh_vertices = gather_patch(work, patch, &memory, CLUSTER_MAX_TRIANGLES, &build);

    // Where hardly any triangles share a vertex, smaller boxes lose nothing to greedy growth.
    bool is_loose = mesh_vertices && (double)build.vertex_count > LOOSE_VERTICES_PER_CORNER * (double)build.index_count;
    if (is_loose)
        mesh_vertices = gather_patch(work, patch, &memory, CLUSTER_MAX_VERTICES / 3, &build);

    if (mesh_vertices && build_meshlets(&build, is_loose, &memory))
        take_meshlets(&build, mesh_vertices, &work->results[patch]);
    arena_free(&memory);
}

// Frees the patches' lists. False if one is missing, or memory runs out.
static bool join_results(const splitter *work, cluster_list *clusters)
{
    bool whole = true;
    size_t total = 0;
    for (uint32_t i = 0; i < work->patch_count; i++) {
        whole = whole && work->results[i].count > 0;
        total += work->results[i].count;
    }

    clusters->items = whole && total > 0 ? memory_allocate(total * sizeof(cluster)) : NULL;
    for (uint32_t i = 0; i < work->patch_count; i++) {
        if (clusters->items) {
            memcpy(clusters->items + clusters->count, work->results[i].items, work->results[i].count * sizeof(cluster));
            clusters->count += work->results[i].count;
        }
        memory_free(work->results[i].items);
    }
    return clusters->items != NULL;
}

bool cluster_split(const float3 *positions, const uint32_t *indices, uint32_t index_count, jobs *pool,
                   cluster_list *clusters)
{
    *clusters = (cluster_list){0};
    splitter work = {.positions = positions, .indices = indices, .triangle_count = index_count / 3, .patch_count = 1};
    work.triangles = memory_zeroed(work.triangle_count, sizeof *work.triangles);
    if (!work.triangles)
        return false;

    for (uint32_t first = 0; first + 2 < index_count; first += 3) {
        float3 two = glms_vec3_add(positions[indices[first]], positions[indices[first + 1]]);
        work.triangles[first / 3] = (placed_triangle){glms_vec3_add(two, positions[indices[first + 2]]), first};
    }
    for (; divide_up(work.triangle_count, work.patch_count) > PATCH_MAX_TRIANGLES; work.patch_count *= 2)
        jobs_for(pool, work.patch_count, halve_patch, &work);

    work.results = memory_zeroed(work.patch_count, sizeof *work.results);
    if (work.results)
        jobs_for(pool, work.patch_count, split_patch, &work);
    bool done = work.results && join_results(&work, clusters);

    memory_free(work.results);
    memory_free(work.triangles);
    return done;
}

bool cluster_split_in_order(const surface *mesh, cluster_list *clusters)
{
    *clusters = (cluster_list){0};
    arena memory = {0};
    shim_meshlets build = {mesh->indices, mesh->index_count, .vertex_count = mesh->vertex_count,
                           .max_vertices = CLUSTER_MAX_VERTICES, .max_triangles = CLUSTER_MAX_TRIANGLES};
    if (build_meshlets(&build, true, &memory))
        take_meshlets(&build, NULL, clusters);
    arena_free(&memory);
    return clusters->items != NULL;
}
