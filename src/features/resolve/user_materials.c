// Runs users' surface functions.
#include "features/resolve/user_materials.h"

extern const gpu_shader shader_list_user_tiles;

static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    uint32_t *demand = context;
    const gpu_list *records = contents;
    *demand = MAX(*demand, records->wanted);
    stats->complete &= records->wanted <= records->capacity;
}

// There is room for the whole picture and its edges, and then for half as many again as any frame has needed.
static graph_buffer open_records(graph *frame, const resolve_job *job, user_material_job *shared,
                                 surface_records *records)
{
    uint64_t pixels = (uint64_t)shared->size.x * shared->size.y * shared->size.z;
    uint64_t capacity = pixels + pixels / 4;
    while (capacity * 2 < (uint64_t)*job->record_demand * 3)
        capacity *= 2;
    capacity = MIN(capacity, pixels * shared->plane_count);

    records->places = graph_buffer_create(frame, "record_places", pixels * shared->plane_count * sizeof(uint32_t));
    records->items = graph_buffer_create(frame, "surface_records", capacity * sizeof(surface_record));

    // It drives no dispatch, so it has one group however long it is.
    gpu_list list = list_empty(graph_address(records->items), (uint32_t)capacity, (uint32_t)capacity);
    graph_buffer counter = graph_buffer_with(frame, &list, sizeof list);
    graph_watch(frame, counter, learn_demand, job->record_demand);
    shared->places = graph_address(records->places);
    shared->records = graph_address(counter);
    return counter;
}

// Every list has room for every tile.
static graph_buffer open_tile_lists(graph *frame, const resolve_job *job, graph_buffer *tiles)
{
    const scene_frame *drawn = job->scene;
    uint3 size = job->views.size;
    uint32_t capacity = divide_up(size.x, MATERIAL_TILE_PX) * divide_up(size.y, MATERIAL_TILE_PX) * size.z;
    *tiles = graph_buffer_create(frame, "user_tiles", sizeof(uint2) * capacity * drawn->shader_count);

    uint32_t list_count = drawn->shaders[drawn->shader_count - 1].index + 1;
    gpu_list *lists = graph_scratch(frame, list_count, sizeof *lists);
    for (uint32_t i = 0; lists && i < drawn->shader_count; i++)
        lists[drawn->shaders[i].index] = list_empty(graph_address(*tiles) + sizeof(uint2) * capacity * i, capacity, 1);
    return graph_buffer_with(frame, lists, list_count * sizeof *lists);
}

static user_material_job describe_job(const resolve_job *job, const user_targets *targets)
{
    const scene *world = job->scene->source;
    const visibility *seen = &job->seen;
    uint32_t rich = world->census.shaded_rich > 0 && !targets->aov.resource ? 1U << MATERIAL_RICH : 0;
    return (user_material_job){.views = job->views.views,
                               .pixels = graph_address(seen->pixels),
                               .clusters = graph_address(seen->clusters),
                               .layers = graph_address(seen->layers),
                               .layer_clusters = graph_address(seen->layer_clusters),
                               .size = job->views.size,
                               .samples = seen->samples,
                               .plane_count = seen->samples + (world->layered.shaded > 0 ? seen->layer_count : 0),
                               .recorded_programs = job->is_forward ? ~0U : rich,
                               .footprint_px = job->footprint_px};
}

static graph_pass *add_pass(graph *frame, const resolve_job *job, const gpu_shader *shader, uint32_t variant)
{
    graph_pass *pass = graph_compute_variant(frame, shader, variant);
    scene_bind(pass, job->scene);
    graph_read_buffer(pass, job->seen.pixels);
    graph_read_buffer(pass, job->seen.clusters);
    graph_read_buffer(pass, job->seen.layers);
    graph_read_buffer(pass, job->seen.layer_clusters);
    return pass;
}

surface_records resolve_user_materials(graph *frame, const resolve_job *job, const user_targets *targets)
{
    surface_records records = {0};
    if (job->scene->shader_count == 0)
        return records;

    user_material_job shared = describe_job(job, targets);
    graph_buffer counter = {0};
    if (shared.recorded_programs != 0 || shared.plane_count > shared.samples)
        counter = open_records(frame, job, &shared, &records);

    graph_buffer tiles;
    graph_buffer lists = open_tile_lists(frame, job, &tiles);
    graph_pass *pass = add_pass(frame, job, &shader_list_user_tiles, 0);
    user_material_params params = {job->scene->tables, graph_constants(frame, &shared, sizeof shared),
                                   graph_write_buffer(pass, lists), .is_aov = targets->aov.resource != NULL};
    graph_write_buffer(pass, tiles);
    graph_dispatch(pass, shared.size, &params, sizeof params);

    for (uint32_t i = 0; i < job->scene->shader_count; i++) {
        const shown_shader *shader = &job->scene->shaders[i];
        pass = add_pass(frame, job, shader->resolve, shader->variant);
        graph_read_buffer(pass, tiles);
        graph_combine_buffer(pass, counter);
        graph_combine_buffer(pass, records.places);
        graph_combine_buffer(pass, records.items);
        params.outputs = resolve_bind_outputs(pass, &targets->surfaces, targets->aov, targets->shown);
        params.shader = shader->index;
        graph_indirect(pass, lists, shader->index * sizeof(gpu_list), &params, sizeof params);
    }
    return records;
}
