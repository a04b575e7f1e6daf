// The passes that bin lamps.
#include "features/lamps/lamps.h"

#include "features/lamps/lamps_shared.h"

extern const gpu_shader shader_cull_lamps, shader_lamp_strips;

enum {
    FIRST_CAPACITY = 1 << 17, // Shared by a batch's views, at about 150 bytes a lamp,
    LEAST_CAPACITY = 2048,    // but each has this much.
    SLICES_PER_TILE = 4,      // Makes a cell about as deep as it is wide.
    FEWEST_SLICES = 64,
    MOST_SLICES = 512,
    LARGEST_UPLOADED_INDEX = 16 << 10, // Up to here, uploading zeros is cheaper than a command to clear.
};

// All the light that lamps with no range lose by ending, added up, stays under this much exposed radiance: a quarter of
// a percent of mid-grey.
static const float unseen_radiance = 0.18f * 0.0025f;

static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    lamp_demand *demand = context;
    const lamp_census *census = contents;
    demand->most_seen = MAX(demand->most_seen, census->most_seen);
    stats->complete &= census->most_seen <= census->capacity;
}

static bool is_ready(graph *frame)
{
    return GRAPH_ARE_READY(frame, {&shader_cull_lamps, .variant = LAMPS_COUNT},
                           {&shader_cull_lamps, .variant = LAMPS_GATHER}, {.shader = &shader_lamp_strips});
}

// Slices are even in the logarithm of distance, over the scene's own depth; the first and last are open-ended.
static graph_buffer slice_views(graph *frame, const lamps_job *job, uint32_t slices)
{
    uint32_t count = job->views.size.z;
    gpu_lamp_view *views = graph_scratch(frame, count, sizeof *views);
    for (uint32_t i = 0; views && i < count; i++) {
        const view_shape *shape = &job->shapes[i];
        float2 span = bounds_span_along(&job->scene->source->bounds, shape->position, shape->forward);
        float near_m = MAX(MAX(span.x, MIN(span.y / 256, 2)), 1e-9f);
        float far_m = CLAMP(span.y, 2 * near_m, 8192 * near_m);
        float per_octave = (float)slices / log2f(far_m / near_m);
        views[i].slicing = (float2){{per_octave, -per_octave * log2f(near_m)}};
    }
    return graph_buffer_with(frame, views, count * sizeof *views);
}

static lamp_grid create_grid(graph *frame, const lamps_job *job)
{
    uint3 size = job->views.size;
    uint32_t capacity = LEAST_CAPACITY;
    while (capacity * 4 < job->demand->most_seen * 5 || capacity * 2 * size.z <= FIRST_CAPACITY)
        capacity *= 2;

    uint2 tiles = {divide_up(size.x, LAMP_TILE_PX), divide_up(size.y, LAMP_TILE_PX)};
    uint32_t slices = CLAMP(SLICES_PER_TILE * MAX(tiles.x, tiles.y), FEWEST_SLICES, MOST_SLICES);
    gpu_lamp_grid grid = {.size = {tiles.x, tiles.y, slices},
                          .mask_words = divide_up(MIN(capacity, job->scene->source->lamp_count), 32)};
    grid.top_words = divide_up(grid.mask_words, 32 * 32);
    grid.index_words = grid.top_words + divide_up(grid.mask_words, 32);

    uint64_t strips = (uint64_t)(grid.size.x + grid.size.y + grid.size.z) * size.z;
    uint64_t index_bytes = sizeof(uint32_t) * strips * grid.index_words;
    lamp_grid made = {
        .views = slice_views(frame, job, grid.size.z),
        .lamps = graph_buffer_create(frame, "seen_lamps", sizeof(gpu_seen_lamp) * 32 * grid.mask_words * size.z),
        .masks = graph_buffer_create(frame, "lamp_masks", sizeof(uint32_t) * strips * grid.mask_words)};
    if (index_bytes <= LARGEST_UPLOADED_INDEX) {
        made.indices = graph_buffer_with(frame, NULL, index_bytes);
    } else {
        made.indices = graph_buffer_create(frame, "lamp_indices", index_bytes);
        graph_clear_buffer(frame, made.indices, index_bytes);
    }

    grid.views = graph_address(made.views);
    grid.lamps = graph_address(made.lamps);
    grid.masks = graph_address(made.masks);
    grid.indices = graph_address(made.indices);
    made.grid = grid;
    return made;
}

lamp_grid lamps_bin(graph *frame, const lamps_job *job)
{
    const scene *world = job->scene->source;
    if (world->lamp_count == 0 || !is_ready(frame))
        return (lamp_grid){0};

    lamp_grid made = create_grid(frame, job);
    const gpu_lamp_grid *grid = &made.grid;
    uint32_t views = job->views.size.z;
    uint32_t groups = divide_up(world->sorted_lamps.places.count, LAMPS_PER_GROUP);
    graph_buffer counts = graph_buffer_create(frame, "lamp_counts", sizeof(uint32_t) * groups * views);
    graph_buffer census = graph_buffer_with(frame, &(lamp_census){0, 32 * grid->mask_words}, sizeof(lamp_census));
    graph_watch(frame, census, learn_demand, job->demand);

    lamps_params params = {
        .grid = *grid,
        .views = job->views.views,
        .lamps = job->scene->lamps,
        .order = job->scene->lamp_order,
        .counts = graph_address(counts),
        .census = graph_address(census),
        .shadows = job->shadows->has_lamps ? job->shadows->shadows.views : 0,
        .lamp_count = world->sorted_lamps.places.count,
        .group_count = groups,
        .default_radius_m = lamp_radius_m(world, &(ql_light_desc){0}),
        .faintest = job->exposures.resource ? unseen_radiance / (float)MAX(world->unranged_lamp_count, 1) : 0};

    // The first group has none before it to count.
    for (uint32_t variant = groups > 1 ? LAMPS_COUNT : LAMPS_GATHER; variant <= LAMPS_GATHER; variant++) {
        graph_pass *pass = graph_compute_variant(frame, &shader_cull_lamps, variant);
        scene_bind(pass, job->scene);
        graph_read_buffer(pass, job->exposures);
        graph_write_buffer(pass, counts);
        graph_write_buffer(pass, made.lamps);
        graph_write_buffer(pass, made.views);
        graph_dispatch(pass, (uint3){params.lamp_count, 1, views}, &params, sizeof params);
    }

    graph_pass *pass = graph_compute(frame, &shader_lamp_strips);
    graph_read_buffer(pass, made.views);
    graph_read_buffer(pass, made.lamps);
    graph_write_buffer(pass, made.masks);
    graph_write_buffer(pass, made.indices);
    graph_dispatch(pass, (uint3){grid->mask_words * LAMP_STRIP_THREADS, 1, views}, &params, sizeof params);
    return made;
}
