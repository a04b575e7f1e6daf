// Sizes the geometry passes' lists.
#include "features/geometry/lists.h"

#include <string.h>

// A list starts with room for this much, or for all that the scene could put in it if that is less.
enum {
    FIRST_VISITS = 1 << 18,
    FIRST_SLOTS = 1 << 20,
    FIRST_LARGE = 1 << 18,
    FIRST_TILES = 1 << 18,
    LONG_LIST = 1 << 20,
    LONG_LIST_STEP = 1 << 18,
    LONGEST_LIST = VISIBILITY_SLOTS / 2,
    VIEWS_OF_AN_INSTANCE = 4, // That it is likely to be in at once.
    STAND_IN_SHARE = 4,       // The second tier has this many times fewer slots than the first.
};

bool list_learn_length(uint32_t *longest, uint64_t wanted, uint32_t capacity)
{
    *longest = (uint32_t)MAX(*longest, MIN(wanted, LONGEST_LIST));
    return wanted > capacity;
}

static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    geometry_demand *demand = context;
    const geometry_counters *counters = contents;
    const gpu_list *lists = counters->lists;
    stats->triangles_drawn += counters->triangles[0];
    stats->shadow_triangles_drawn += counters->triangles[1];

    bool overflowed = list_learn_length(&demand->visits, lists[LIST_VISITS].wanted, lists[LIST_VISITS].capacity);
    for (uint32_t program = 0; program < RASTER_BINS; program++) {
        const slot_share *share = &counters->shares[program];
        overflowed |= list_learn_length(&demand->slots[program], share->booked[0], share->room[0]);
    }
    for (uint32_t i = 0; i < 4; i++) {
        const gpu_list *phase = lists + (size_t)i / 2 * LISTS_IN_A_PHASE + i % 2;
        overflowed |= list_learn_length(&demand->large[i % 2], phase[LIST_LARGE].wanted, phase[LIST_LARGE].capacity);
        list_learn_length(&demand->tiles[i % 2], phase[LIST_TILES].wanted, 0); // Tiles have a fallback.
    }
    demand->overflows += overflowed;
    stats->complete &= !overflowed;
}

uint32_t list_capacity_for(uint32_t first, uint32_t longest, uint64_t most)
{
    uint64_t capacity = first;
    while (capacity * 2 < (uint64_t)longest * 3 && capacity < LONGEST_LIST)
        capacity *= 2;
    if (capacity > MAX(first, LONG_LIST))
        capacity =
            MIN(capacity, MAX(LONG_LIST, (longest + longest / 4) / LONG_LIST_STEP * LONG_LIST_STEP + LONG_LIST_STEP));
    return (uint32_t)MIN(capacity, most);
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

// Returns how many slots there are in all, and adds up the chunks that could lead to them.
static uint32_t share_slots(const geometry_job *job, const scene_census *census, geometry_counters *counters,
                            uint32_t *chunks)
{

    uint32_t slots = 0;
    for (uint32_t program = 0; program < RASTER_BINS; program++) {
        uint64_t most = census->slots[program] * job->views.size.z;
        uint64_t roots = census->drawn_instances[program] * MIN(job->views.size.z, VIEWS_OF_AN_INSTANCE);
        uint32_t wanted = list_capacity_for(FIRST_SLOTS, job->demand->slots[program], most);
        const uint64_t rooms[SLOT_TIERS] = {wanted, wanted < most ? wanted / STAND_IN_SHARE : 0,
                                            wanted < most ? MIN(roots, 2UL * wanted) : 0};

        slot_share *share = &counters->shares[program];
        share->first = slots;
        for (uint32_t tier = 0; tier < SLOT_TIERS; tier++) {
            share->room[tier] = (uint32_t)MIN(rooms[tier], VISIBILITY_SLOTS - slots);
            slots += share->room[tier];
        }
        share->end = slots;

        // An instance that makes chunks has more than half a chunk's clusters for each.
        uint32_t room = share->end - share->first;
        *chunks += room / (CHUNK_CLUSTERS / 2);
        counters->lists[LIST_CLUSTERS + program] =
            list_empty(0, room, program == BIN_USER ? SORTED_SLOTS_PER_GROUP : 1);
        counters->lists[LIST_PIECES + program] =
            list_empty(0, room, program == BIN_USER ? SORTED_SLOTS_PER_GROUP : PIECES_PER_GROUP);
    }
    return slots;
}

static void size_large(const geometry_job *job, const scene_census *census, gpu_list *lists)
{

    const geometry_demand *demand = job->demand;
    for (uint32_t masked = 0; masked <= PROGRAM_MASKED; masked++) {
        const uint64_t *triangles = census->triangles;
        uint64_t most =
            (triangles[masked] + triangles[masked | PROGRAM_DEFORMED] + triangles[BIN_USER]) * job->views.size.z;
        uint32_t most_tiles = most > 0 && !job->split.hardware ? UINT32_MAX : 0;
        lists[LIST_LARGE + masked] =
            list_empty(0, list_capacity_for(FIRST_LARGE >> masked, demand->large[masked], most),
                       job->split.hardware ? LIST_TRIANGLES_PER_INSTANCE : LARGE_TRIANGLES_PER_GROUP);
        lists[LIST_TILES + masked] =
            list_empty(0, list_capacity_for(FIRST_TILES >> masked, demand->tiles[masked], most_tiles), 1);
    }
}

geometry_lists geometry_lists_create(graph *frame, const geometry_job *job, const scene_census *census,
                                     const char *clusters_name)
{
    geometry_counters counters = {0};
    gpu_list *lists = counters.lists;
    uint32_t chunks = 0;
    uint32_t slots = share_slots(job, census, &counters, &chunks);
    uint64_t most_visits = (uint64_t)job->scene->space.branch_count * job->views.size.z;
    lists[LIST_VISITS] = list_empty(0, list_capacity_for(FIRST_VISITS, job->demand->visits, most_visits), 1);
    lists[LIST_CHUNKS] = list_empty(0, chunks, CHUNKS_PER_GROUP);
    size_large(job, census, lists);

    geometry_lists made = {.user_slots = lists[LIST_CLUSTERS + BIN_USER].capacity};
    made.visits = allocate(frame, "leaf_visits", lists + LIST_VISITS, 1, sizeof(leaf_visit));
    made.chunks = allocate(frame, "chunks", lists + LIST_CHUNKS, 1, sizeof(cluster_chunk));
    made.clusters = graph_buffer_create(frame, clusters_name, slots * sizeof(visible_cluster));
    made.large = allocate(frame, "large_triangles", lists + LIST_LARGE, 2, sizeof(large_triangle));
    made.tiles = allocate(frame, "triangle_tiles", lists + LIST_TILES, 2, sizeof(uint2));

    // The first phase has finished with its triangles and tiles when the second starts, so they share the memory.
    memcpy(lists + LIST_CLUSTERS + LISTS_IN_A_PHASE, lists + LIST_CLUSTERS, LISTS_IN_A_PHASE * sizeof *lists);
    made.counters = graph_buffer_with(frame, &counters, sizeof counters);
    graph_watch(frame, made.counters, learn_demand, job->demand);
    return made;
}
