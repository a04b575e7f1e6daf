// The passes that draw particles other than meshes. The hardware would blend them in order, but the H100 has little of
// it; so they are sorted into tiles and gathered in compute, as in Thomas 2014, "Compute-Based GPU Particle Systems".
#include "features/particles/particles.h"
#include "features/particles/sprites_shared.h"

extern const gpu_shader shader_emitter_ambient, shader_make_sprites, shader_bin_sprites, shader_share_tiles,
    shader_sort_sprites, shader_lay_sprites, shader_show_specks;

enum {
    MOST_ENTRIES = 1 << 27,
    FIRST_ENTRIES_IN_A_TILE = 32,
};

_Static_assert(EMITTER_RAYS == PARTICLE_THREADS, "a run's groups have one size");

// The buffers that `bins` points to.
typedef struct binned_sprites {
    sprite_bins bins;
    graph_buffer sprites, boxes, large, large_items, tiles, keys, sorted, census;
} binned_sprites;

static bool shows_sprites(const particle_frame *planned, uint32_t turn, particle_eyes eyes)
{
    const gpu_emitter *row = emitter_row(planned->set, planned->awake[turn].index);
    return row->kind != KIND_MESH && planned->turns[turn].layers != 0 && planned->turns[turn].count > 0 &&
           eyes_see_emitter(eyes, &planned->awake[turn], row->visible_m);
}

static bool shows_lit_sprites(const particle_frame *planned, uint32_t turn, particle_eyes eyes)
{
    return (emitter_row(planned->set, planned->awake[turn].index)->flags & EMITTER_LIT) &&
           shows_sprites(planned, turn, eyes);
}

bool sprites_may_show(const particle_frame *planned, particle_eyes eyes)
{
    for (uint32_t i = 0; i < planned->count; i++)
        if (shows_sprites(planned, i, eyes))
            return true;
    return false;
}

float sprites_shadowed_m(const particle_frame *planned, particle_eyes eyes)
{
    float farthest_m = 0;
    for (uint32_t i = 0; i < planned->count; i++) {
        const awake_emitter *awake = &planned->awake[i];
        float visible_m = or_default(emitter_row(planned->set, awake->index)->visible_m, FLT_MAX);
        for (const view_shape *shape = eyes.shapes; shape < eyes.shapes + eyes.count; shape++) {
            float ahead_m =
                glms_vec3_dot(point_offset(awake->centre, shape->position), shape->forward) + awake->radius_m;
            if (shows_lit_sprites(planned, i, (particle_eyes){shape, 1}))
                farthest_m = MAX(farthest_m, MIN(ahead_m, visible_m));
        }
    }
    return farthest_m;
}

static uint32_t threads_to_draw(const particle_frame *planned, uint32_t turn, const void *eyes)
{
    const gpu_emitter *row = emitter_row(planned->set, planned->awake[turn].index);
    return shows_sprites(planned, turn, *(const particle_eyes *)eyes)
               ? planned->turns[turn].count * (emitter_pieces(row) / row->capacity)
               : 0;
}

static uint32_t threads_to_light(const particle_frame *planned, uint32_t turn, const void *eyes)
{
    return shows_lit_sprites(planned, turn, *(const particle_eyes *)eyes) ? EMITTER_RAYS : 0;
}

static bool is_ready(graph *frame, const sprites_job *job, bool needs_ambient)
{
    bool ready = GRAPH_ARE_READY(frame, {.shader = &shader_make_sprites}, {.shader = &shader_share_tiles},
                                 {.shader = &shader_sort_sprites}, {.shader = &shader_lay_sprites},
                                 {.shader = job->is_temporal ? &shader_show_specks : NULL},
                                 {.shader = needs_ambient ? &shader_emitter_ambient : NULL});
    for (uint32_t variant = 0; variant <= (BIN_FILLS | BIN_LARGE); variant++)
        ready &= graph_is_ready(frame, (gpu_pipeline_desc){&shader_bin_sprites, .variant = variant});
    return ready;
}

static void find_ambient(graph *frame, const sprites_job *job, emitter_run run)
{
    graph_pass *pass = graph_compute(frame, &shader_emitter_ambient);
    graph_expect_slow(pass);
    graph_write_buffer(pass, job->particles->states);
    graph_read_buffer(pass, job->exposures);
    GRAPH_DISPATCH(pass, list_threads(run.group_count, EMITTER_RAYS), emitter_ambient_params, run, job->views.views,
                   lighting_bind(frame, pass, job->open_light), rays_bind(pass, job->rays),
                   job->is_still ? job->sample_number : job->scene->source->frame_count, job->is_still);
}

static void learn_demand(void *context, const void *contents, ql_stats *stats)
{
    sprite_demand *demand = context;
    const sprite_census *census = contents;
    demand->entries = MAX(demand->entries, census->wanted);
    stats->complete &= census->wanted <= census->capacity;
}

// The lists have twice the room that they have ever needed, so they grow before smoke that swells can fill them.
static binned_sprites create_bins(graph *frame, const sprites_job *job, uint32_t group_count)
{
    uint3 size = job->views.size;
    uint2 tiles = {divide_up(size.x, SPRITE_TILE_PX), divide_up(size.y, SPRITE_TILE_PX)};
    uint64_t tile_count = (uint64_t)tiles.x * tiles.y * size.z;
    uint32_t slots = group_count * PARTICLE_THREADS * size.z;
    uint64_t wanted = MAX(2 * job->demand->entries, 2ULL * slots + FIRST_ENTRIES_IN_A_TILE * tile_count);
    uint32_t capacity = power_of_two_from((uint32_t)MIN(wanted, MOST_ENTRIES));

    // Buffers are made anew when they grow, as they would in each frame of an emitter's first life.
    uint64_t room = align_up(slots, MAX(power_of_two_from(slots) / 8, 1));
    binned_sprites made = {.sprites = graph_buffer_create(frame, "sprites", sizeof(gpu_sprite) * room),
                           .boxes = graph_buffer_create(frame, "sprite_boxes", sizeof(uint4) * room),
                           .large_items = graph_buffer_create(frame, "large_sprites", sizeof(uint32_t) * room),
                           .tiles = graph_buffer_create(frame, "sprite_tiles", sizeof(uint2) * tile_count),
                           .keys = graph_buffer_create(frame, "sprite_keys", sizeof(uint64_t) * capacity),
                           .sorted = graph_buffer_create(frame, "sorted_sprites", sizeof(uint64_t) * capacity),
                           .census = graph_buffer_with(frame, &(sprite_census){0, capacity}, sizeof(sprite_census))};
    const gpu_list large = list_empty(graph_address(made.large_items), slots, 1);
    made.large = graph_buffer_with(frame, &large, sizeof large);
    graph_watch(frame, made.census, learn_demand, job->demand);
    graph_clear_buffer(frame, made.tiles, sizeof(uint2) * tile_count);

    made.bins = (sprite_bins){graph_address(made.sprites),
                              graph_address(made.boxes),
                              graph_address(made.large),
                              graph_address(made.tiles),
                              graph_address(made.keys),
                              graph_address(made.sorted),
                              graph_address(made.census),
                              tiles,
                              slots,
                              size.z};
    return made;
}

static void make_sprites(graph *frame, const sprites_job *job, emitter_run run, const binned_sprites *made,
                         bool has_ambient)
{
    graph_pass *pass = graph_compute(frame, &shader_make_sprites);
    scene_bind(pass, job->scene);
    graph_read_buffer(pass, job->particles->states);
    graph_read_buffer(pass, job->exposures);
    graph_write_buffer(pass, made->sprites);
    graph_write_buffer(pass, made->boxes);
    graph_write_buffer(pass, made->large);
    graph_write_buffer(pass, made->large_items);

    uint3 threads = list_threads(run.group_count, PARTICLE_THREADS);
    threads.z = job->views.size.z;
    GRAPH_DISPATCH(pass, threads, make_sprites_params, run, made->bins, job->views.views,
                   lighting_bind(frame, pass, job->light), .has_ambient = has_ambient);
}

static void bin_sprites(graph *frame, const binned_sprites *made, uint32_t variant)
{
    graph_pass *pass = graph_compute_variant(frame, &shader_bin_sprites, variant);
    graph_read_buffer(pass, made->boxes);
    graph_read_buffer(pass, made->large_items);
    graph_read_buffer(pass, made->census);
    graph_combine_buffer(pass, made->tiles);
    graph_combine_buffer(pass, made->keys);
    if (variant & BIN_LARGE)
        graph_indirect(pass, made->large, 0, &made->bins, sizeof made->bins);
    else
        graph_dispatch(pass, list_threads(made->bins.slot_count / PARTICLE_THREADS, PARTICLE_THREADS), &made->bins,
                       sizeof made->bins);
}

static void sort_into_tiles(graph *frame, const binned_sprites *made)
{
    const sprite_bins *bins = &made->bins;
    bin_sprites(frame, made, 0);
    bin_sprites(frame, made, BIN_LARGE);

    graph_pass *pass = graph_compute(frame, &shader_share_tiles);
    graph_write_buffer(pass, made->tiles);
    graph_write_buffer(pass, made->census);
    graph_dispatch(pass, (uint3){bins->tile_counts.x, bins->tile_counts.y, bins->view_count}, bins, sizeof *bins);
    bin_sprites(frame, made, BIN_FILLS);
    bin_sprites(frame, made, BIN_FILLS | BIN_LARGE);

    pass = graph_compute(frame, &shader_sort_sprites);
    graph_read_buffer(pass, made->tiles);
    graph_write_buffer(pass, made->keys);
    graph_write_buffer(pass, made->sorted);
    graph_dispatch(pass, (uint3){bins->tile_counts.x * SPRITE_TILE_THREADS, bins->tile_counts.y, bins->view_count},
                   bins, sizeof *bins);
}

static void lay_sprites(graph *frame, const sprites_job *job, const binned_sprites *made, gbuffer *surfaces,
                        graph_image color)
{
    graph_pass *pass = graph_compute(frame, &shader_lay_sprites);
    graph_read_buffer(pass, made->sprites);
    graph_read_buffer(pass, made->boxes);
    graph_read_buffer(pass, made->tiles);
    graph_read_buffer(pass, made->sorted);
    graph_read_buffer(pass, job->exposures);
    sprite_canvas canvas = {job->views.views,
                            lighting_bind(frame, pass, job->light),
                            job->particles->turns_address,
                            scene_bind(pass, job->scene).texture_table,
                            graph_read_buffer(pass, job->seen.pixels),
                            graph_read_buffer(pass, job->seen.layers),
                            graph_read_buffer(pass, job->fronts),
                            job->seen.samples,
                            job->fronts.resource ? job->seen.layer_count : 0,
                            !job->is_still,
                            graph_write(pass, color),
                            job->veil.resource ? graph_sample(pass, job->veil) : NO_IMAGE,
                            NO_IMAGE,
                            NO_IMAGE,
                            NO_IMAGE};
    if (job->is_temporal) {
        if (surfaces->restless.resource)
            canvas.was_restless = graph_sample(pass, surfaces->restless);
        surfaces->restless =
            graph_image_create(frame, "restless", (gpu_bitmap_desc){GPU_R32F, .size = job->views.size});
        surfaces->specks = graph_image_like(frame, "specks", color);
        canvas.restless = graph_write(pass, surfaces->restless);
        canvas.specks = graph_write(pass, surfaces->specks);
    }
    GRAPH_DISPATCH(pass, job->views.size, lay_sprites_params, made->bins,
                   graph_constants(frame, &canvas, sizeof canvas));
}

void sprites_draw(graph *frame, const sprites_job *job, gbuffer *surfaces, graph_image color)
{
    const particle_eyes eyes = {job->shapes, job->views.size.z};
    if (!sprites_may_show(job->particles, eyes))
        return;

    emitter_run run = particles_run(frame, job->particles, threads_to_draw, &eyes);
    emitter_run lit = job->rays ? particles_run(frame, job->particles, threads_to_light, &eyes) : (emitter_run){0};
    if (!is_ready(frame, job, lit.group_count > 0))
        return;

    if (lit.group_count > 0)
        find_ambient(frame, job, lit);
    binned_sprites made = create_bins(frame, job, run.group_count);
    make_sprites(frame, job, run, &made, lit.group_count > 0);
    sort_into_tiles(frame, &made);
    lay_sprites(frame, job, &made, surfaces, color);
}

graph_image specks_show(graph *frame, graph_image specks, view_array views, float scale, graph_image color)
{
    if (!specks.resource)
        return color;

    uint3 size = graph_size(color);
    graph_image result = graph_image_like(frame, "speckled", color);
    graph_pass *pass = graph_compute(frame, &shader_show_specks);
    GRAPH_DISPATCH(pass, size, show_specks_params, views.views, graph_sample(pass, specks), graph_sample(pass, color),
                   graph_write(pass, result), scale, {size.x, size.y});
    return result;
}
