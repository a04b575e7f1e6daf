// The passes that bin lamps.
#include "features/lamps/lamps.h"

#include "features/lamps/lamps_shared.h"

extern const gpu_shader shader_cull_lamps, shader_lamp_strips, shader_lamp_tiles;

enum {
    FIRST_CAPACITY = 2048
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
    const gpu_pipeline_desc pipelines[] = {{&shader_cull_lamps, .variant = LAMPS_COUNT},
                                           {&shader_cull_lamps, .variant = LAMPS_GATHER},
                                           {.shader = &shader_lamp_strips},
                                           {.shader = &shader_lamp_tiles}};
    bool ready = true;
    for (size_t i = 0; i < COUNT_OF(pipelines); i++)
        ready &= graph_is_ready(frame, pipelines[i]);
    return ready;
}

// Slices are even in the logarithm of distance, over the scene's own depth; the first and last are open-ended.
static gpu_address upload_slicing(graph *frame, const lamps_job *job)
{
    float4 *slicing;
    gpu_address address = graph_constants_mapped(frame, job->views.size.z * sizeof *slicing, (void **)&slicing);
    for (uint32_t i = 0; slicing && i < job->views.size.z; i++) {
        const view_shape *shape = &job->shapes[i];
        float2 span = bounds_span_along(&job->scene->source->bounds, shape->position, shape->forward);
        float near_m = MAX(MAX(span.x, MIN(span.y / 256, 2)), 1e-9f);
        float far_m = CLAMP(span.y, 2 * near_m, 512 * near_m);
        float per_octave = LAMP_SLICES / log2f(far_m / near_m);
        slicing[i] = (float4){{per_octave, -per_octave * log2f(near_m), 0, 0}};
    }
    return address;
}

static lamp_grid create_grid(graph *frame, const lamps_job *job)
{
    uint32_t capacity = FIRST_CAPACITY;
    while (capacity * 4 < job->demand->most_seen * 5)
        capacity *= 2;

    uint3 size = job->views.size;
    gpu_lamp_grid grid = {.slicing = upload_slicing(frame, job),
                          .tile_count = {divide_up(size.x, LAMP_TILE_PX), divide_up(size.y, LAMP_TILE_PX)},
                          .mask_words = divide_up(MIN(capacity, job->scene->source->lamp_count), 32)};
    grid.summary_words = divide_up(grid.mask_words, 32);

    uint64_t tiles = (uint64_t)grid.tile_count.x * grid.tile_count.y * size.z;
    uint64_t strips = (uint64_t)(LAMP_SLICES + grid.tile_count.x + grid.tile_count.y) * size.z;
    lamp_grid made = {
        .lamps = graph_buffer_create(frame, "seen_lamps", sizeof(gpu_seen_lamp) * 32 * grid.mask_words * size.z),
        .tiles =
            graph_buffer_create(frame, "lamp_tiles", sizeof(uint32_t) * tiles * (grid.summary_words + grid.mask_words)),
        .strips = graph_buffer_create(frame, "lamp_strips", sizeof(uint32_t) * strips * grid.mask_words)};
    grid.lamps = graph_address(made.lamps);
    grid.tiles = graph_address(made.tiles);
    grid.strips = graph_address(made.strips);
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
    uint32_t groups = divide_up(world->lamp_table.count, LAMPS_PER_GROUP);
    graph_buffer counts = graph_buffer_create(frame, "lamp_counts", sizeof(uint32_t) * (groups + 1) * views);
    graph_buffer census = graph_buffer_with(frame, &(lamp_census){0, 32 * grid->mask_words}, sizeof(lamp_census));
    graph_watch(frame, census, learn_demand, job->demand);

    lamps_params params = {
        .grid = *grid,
        .views = job->views.views,
        .lamps = job->scene->lamps,
        .counts = graph_address(counts),
        .census = graph_address(census),
        .shadows = job->shadows->has_lamps ? job->shadows->shadows.views : 0,
        .lamp_count = world->lamp_table.count,
        .group_count = groups,
        .faintest = job->exposures.resource ? unseen_radiance / (float)MAX(world->unranged_lamp_count, 1) : 0};

    // The first group has none before it to count.
    for (uint32_t variant = groups > 1 ? LAMPS_COUNT : LAMPS_GATHER; variant <= LAMPS_GATHER; variant++) {
        graph_pass *pass = graph_compute_variant(frame, &shader_cull_lamps, variant);
        scene_bind(pass, job->scene);
        graph_read_buffer(pass, job->exposures);
        graph_write_buffer(pass, counts);
        graph_write_buffer(pass, made.lamps);
        graph_dispatch(pass, (uint3){params.lamp_count, 1, views}, &params, sizeof params);
    }

    graph_pass *pass = graph_compute(frame, &shader_lamp_strips);
    graph_read_buffer(pass, counts);
    graph_read_buffer(pass, made.lamps);
    graph_write_buffer(pass, made.strips);
    graph_dispatch(pass, (uint3){LAMP_SLICES + grid->tile_count.x + grid->tile_count.y, grid->mask_words, views},
                   &params, sizeof params);

    pass = graph_compute(frame, &shader_lamp_tiles);
    graph_read_buffer(pass, made.lamps);
    graph_read_buffer(pass, made.strips);
    graph_write_buffer(pass, made.tiles);
    graph_dispatch(pass, (uint3){grid->tile_count.x * grid->tile_count.y, grid->summary_words, views}, &params,
                   sizeof params);
    return made;
}
