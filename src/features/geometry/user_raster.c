// The raster passes of users' shaders that move vertices or cut holes.
//
// Culling puts all their clusters in one bin, which is then sorted into a list for each shader. A shader that only
// moves vertices hands its large triangles to the usual passes. One that cuts holes draws its own, always by compute.
#include "features/geometry/drawing.h"

extern const gpu_shader shader_sort_by_shader;
extern const gpu_template template_raster_small, template_raster_large;

enum {
    FIRST_USER_LARGE = 1 << 15,
    USER_TILE_ROOM = 1 << 15, // Tiles have a fallback.
};

static const uint32_t list_variants[USER_LISTS] = {[USER_PIECES] = VARIANT_PIECES, [USER_TILES] = VARIANT_TILES};

static const scene_census *census_of(const drawing *state, uint32_t shader)
{
    const shader_census *counts = &state->job->scene->source->shaded.items[shader];
    return state->variant == VARIANT_LAYERS ? &counts->layered : &counts->all;
}

// Asks for all that it needs, so that they are made side by side.
static bool open_raster(const drawing *state, uint32_t shader, user_raster *raster)
{
    const shader_shelf *shelf = &state->job->scene->source->assets->shelf;
    bool cuts = shader_traits(shelf, shader) & SHADER_CUTS;
    uint32_t masked = census_of(state, shader)->masked > 0 ? PROGRAM_MASKED : 0;
    *raster = (user_raster){
        shader, .variant = raster_variant(state) | masked | PROGRAM_DEFORMED |
                           (state->job->scene->source->shaded.items[shader].all.plants > 0 ? VARIANT_PLANTS : 0) |
                           (cuts ? VARIANT_USER_CUTS : 0)};

    bool is_ready = cuts || raster_large_is_ready(state, masked);
    for (uint32_t list = 0; list < (cuts ? USER_LISTS : USER_LARGE); list++) {
        raster->stages[list] =
            shader_use(state->frame, shelf, shader, list < USER_LARGE ? &template_raster_small : &template_raster_large,
                       raster->variant | list_variants[list]);
        is_ready &= raster->stages[list] != NULL;
    }
    return is_ready;
}

bool user_rasters_open(drawing *state)
{
    const scene *world = state->job->scene->source;
    user_rasters *users = &state->users;
    users->items = graph_scratch(state->frame, world->shaded.count, sizeof *users->items);
    bool is_whole = raster_both_are_ready(state->frame, &shader_sort_by_shader, 0, VARIANT_PIECES);
    bool can_sort = is_whole;
    for (uint32_t shader = 0; users->items && shader < world->shaded.count; shader++) {
        if (census_of(state, shader)->slots[BIN_USER] == 0)
            continue;

        user_raster *raster = &users->items[users->count];
        bool is_ready = open_raster(state, shader, raster) && can_sort;
        users->count += is_ready;
        is_whole &= is_ready;
        if (is_ready && !raster->stages[USER_LARGE])
            state->large_lists |= 1U << (raster->variant & PROGRAM_MASKED);
    }
    state->programs |= (users->count > 0 ? 1U : 0) << BIN_USER;
    return is_whole;
}

// The lists end with one that has no groups.
static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    geometry_demand *demand = context;
    const gpu_list *lists = contents;
    bool overflowed = false;
    for (const gpu_list *large = lists + USER_LARGE; large->items_per_group > 0; large += USER_LISTS)
        overflowed |= list_learn_length(&demand->user_large, large->wanted, large->capacity);
    demand->overflows += overflowed;
    stats->complete &= !overflowed;
}

static uint32_t capacity_of(const drawing *state, const user_raster *raster, uint32_t list)
{
    const geometry_job *job = state->job;
    const scene_census *census = census_of(state, raster->shader);
    if (list < USER_LARGE)
        return (uint32_t)MIN(census->slots[BIN_USER] * job->views.size.z, state->lists.user_slots);
    if (!raster->stages[list])
        return 0;
    if (list == USER_TILES)
        return USER_TILE_ROOM;
    return list_capacity_for(FIRST_USER_LARGE, job->demand->user_large,
                             census->triangles[BIN_USER] * job->views.size.z);
}

// Gives one kind of list its memory, in every shader. The two phases share it.
static graph_buffer place_lists(const drawing *state, gpu_list *lists, uint32_t list)
{
    static const char *const names[USER_LISTS] = {"user_clusters", "user_pieces", "user_large", "user_large_tiles"};
    static const size_t item_sizes[USER_LISTS] = {sizeof(uint), sizeof(uint), sizeof(large_triangle), sizeof(uint2)};
    static const uint32_t per_group[USER_LISTS] = {1, PIECES_PER_GROUP, LARGE_TRIANGLES_PER_GROUP, 1};
    const user_rasters *users = &state->users;
    uint64_t size = 0;
    for (uint32_t i = 0; i < users->count; i++)
        size += capacity_of(state, &users->items[i], list) * item_sizes[list];

    graph_buffer items = graph_buffer_create(state->frame, names[list], size);
    gpu_address address = graph_address(items);
    for (const user_raster *raster = users->items; raster < users->items + users->count; raster++) {
        gpu_list placed = list_empty(address, capacity_of(state, raster, list), per_group[list]);
        lists[USER_LIST(raster->shader, 0, list)] = lists[USER_LIST(raster->shader, 1, list)] = placed;
        address += placed.capacity * item_sizes[list];
    }
    return items;
}

void user_rasters_make_lists(drawing *state)
{
    user_rasters *users = &state->users;
    uint32_t count = USER_LIST(state->job->scene->source->shaded.count, 0, 0);
    gpu_list *lists = users->count > 0 ? graph_scratch(state->frame, count + USER_LISTS, sizeof *lists) : NULL;
    if (!lists)
        return;

    for (uint32_t i = 0; i < count; i++)
        lists[i] = list_empty(0, 0, 1);
    for (uint32_t list = 0; list < USER_LISTS; list++)
        users->lists[list] = place_lists(state, lists, list);
    users->counters = graph_buffer_with(state->frame, lists, (count + USER_LISTS) * sizeof *lists);
    graph_watch(state->frame, users->counters, learn_demand, state->job->demand);
}

void user_rasters_sort(const drawing *state)
{
    raster_params params = raster_params_of(state);
    for (uint32_t list = USER_CLUSTERS; state->users.count > 0 && list <= USER_PIECES; list++) {
        graph_pass *pass = graph_compute_variant(state->frame, &shader_sort_by_shader, list_variants[list]);
        scene_bind(pass, state->job->scene);
        graph_read_buffer(pass, state->lists.clusters);
        graph_write_buffer(pass, state->users.lists[list]);
        graph_indirect(pass, state->lists.counters,
                       list_offset((list == USER_PIECES ? LIST_PIECES : LIST_CLUSTERS) + BIN_USER, state->phase),
                       &params, sizeof params);
    }
}

void user_rasters_draw(const drawing *state, uint32_t list)
{
    const user_rasters *users = &state->users;
    for (const user_raster *raster = users->items; raster != users->items + users->count; raster++) {
        if (!raster->stages[list])
            continue;

        graph_pass *pass =
            drawing_add_stage(state, raster->stages[list], raster->variant | list_variants[list], users->lists[list],
                              list < USER_LARGE ? state->lists.large : (graph_buffer){0});
        graph_read_buffer(pass, state->lists.clusters);
        if (list == USER_TILES)
            graph_read_buffer(pass, users->lists[USER_LARGE]);
        else
            graph_combine_buffer(pass, users->lists[list == USER_LARGE ? USER_TILES : USER_LARGE]);
        raster_bind_targets(state, pass);

        uint32_t first = USER_LIST(raster->shader, state->phase, 0);
        raster_params params = raster_params_of(state);
        params.user_lists += first * sizeof(gpu_list);
        graph_indirect(pass, users->counters, (first + list) * sizeof(gpu_list), &params, sizeof params);
    }
}
