// Sizes the geometry passes' lists.
#include "features/geometry/lists.h"

// A list starts with room for this much, or for all that the scene could put in it if that is less.
static const uint32_t first_capacity[LIST_COUNT] = {
    [LIST_CHUNKS] = 1U << 19U,       [LIST_CLUSTERS] = 1U << 20U,     [LIST_CLUSTERS + 1] = 1U << 19U,
    [LIST_CLUSTERS + 2] = 1U << 18U, [LIST_CLUSTERS + 3] = 1U << 19U, [LIST_LARGE] = 1U << 18U,
    [LIST_LARGE + 1] = 1U << 17U,    [LIST_TILES] = 1U << 18U,        [LIST_TILES + 1] = 1U << 17U,
};

static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    geometry_demand *demand = context;
    const geometry_counters *counters = contents;
    stats->triangles_drawn += counters->triangles;

    bool overflowed = false;
    for (uint32_t i = 0; i < LIST_COUNT; i++) {
        demand->longest[i] = MAX(demand->longest[i], counters->lists[i].wanted);
        overflowed |=
            i < LIST_TILES && counters->lists[i].wanted > counters->lists[i].capacity; // Tiles have a fallback.
    }
    demand->overflows += overflowed;
    stats->complete &= !overflowed;
}

// Grows by doubling, and before it is two thirds full, so that a moving camera rarely finds it too short.
static uint32_t capacity_for(const geometry_job *job, uint32_t list, uint64_t most_in_one_view)
{
    uint64_t capacity = first_capacity[list];
    while (capacity * 2 < (uint64_t)job->demand->longest[list] * 3 && capacity < VISIBILITY_SLOTS / 2)
        capacity *= 2;
    return (uint32_t)MIN(capacity, most_in_one_view * job->views.size.z);
}

// Lays lists end to end in one buffer.
static graph_buffer allocate(graph *frame, const char *name, gpu_list *lists, uint32_t count, size_t item_size)
{
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        lists[i].items = size;
        size += lists[i].capacity * item_size;
    }

    graph_buffer buffer = graph_buffer_create(frame, name, size);
    for (uint32_t i = 0; i < count; i++)
        lists[i].items += graph_address(buffer);
    return buffer;
}

geometry_lists geometry_lists_create(graph *frame, const geometry_job *job)
{
    const scene_census *census = &job->scene->source->census;
    geometry_counters counters = {0};
    geometry_lists made = {0};
    gpu_list *lists = counters.lists;

    uint64_t all_clusters = 0;
    uint32_t slots = 0;
    for (uint32_t program = 0; program < RASTER_PROGRAMS; program++) {
        uint32_t capacity = capacity_for(job, LIST_CLUSTERS + program, census->clusters[program]);
        lists[LIST_CLUSTERS + program] = list_empty(0, MIN(capacity, VISIBILITY_SLOTS - slots), 1);
        made.first_slot[program] = slots;
        slots += lists[LIST_CLUSTERS + program].capacity;
        all_clusters += census->clusters[program];
    }
    lists[LIST_CHUNKS] = list_empty(0, capacity_for(job, LIST_CHUNKS, all_clusters), CHUNKS_PER_GROUP);

    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
        uint64_t triangles = census->triangles[masked] + census->triangles[masked | PROGRAM_DEFORMED];
        bool needs_tiles = triangles > 0 && !job->split.hardware;
        lists[LIST_LARGE + masked] = list_empty(0, capacity_for(job, LIST_LARGE + masked, triangles),
                                                job->split.hardware ? LIST_TRIANGLES_PER_INSTANCE : 1);
        lists[LIST_TILES + masked] =
            list_empty(0, capacity_for(job, LIST_TILES + masked, needs_tiles ? UINT32_MAX : 0), 1);
    }

    made.chunks = allocate(frame, "chunks", lists + LIST_CHUNKS, 1, sizeof(cluster_chunk));
    made.clusters =
        allocate(frame, "visible_clusters", lists + LIST_CLUSTERS, RASTER_PROGRAMS, sizeof(visible_cluster));
    made.large = allocate(frame, "large_triangles", lists + LIST_LARGE, 2, sizeof(large_triangle));
    made.tiles = allocate(frame, "triangle_tiles", lists + LIST_TILES, 2, sizeof(uint2));
    made.counters = graph_buffer_with(frame, &counters, sizeof counters);
    graph_watch(frame, made.counters, learn_demand, job->demand);
    return made;
}
