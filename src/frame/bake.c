// Bakes a world, region after region: unwrap, place the samples, follow paths from them, denoise, and write.
#include "frame/bake.h"

#include "asset/bake/denoise.h"
#include "asset/bake/texel_pack.h"
#include "base/map.h"
#include "features/bake/making.h"
#include "features/bake/survey.h"
#include "frame/air.h"

#include <string.h>
#include <xxhash.h>

enum {
    // So that a driver does not take a frame for a hang, and progress is heard of.
    PATHS_IN_A_FRAME = 1 << 21,
    PATHS_IN_A_CPU_FRAME = 1 << 19,
    MOST_PASSES_IN_A_FRAME = 256,
    PATHS_IN_A_PLACING = 16, // What placing a sample costs.
};

typedef struct bakery {
    ql_view *view;
    ql_world *world;
    graph *frame;
    gpu *device;
    const ql_bake_desc *desc;
    const bake_settings *settings;
    bake_place place;
    world_survey survey;
    index_list hidden;             // The instances that move, and so are left out.
    ARRAY(baked_picture) pictures; // That reflection probes want.
    ql_bake_progress progress;
    uint32_t frame_paths;
    gpu_buffer samples, means, exchange; // The last is mapped, and holds samples or means.

    // Of the frame that is being put together.
    world_frame updated;
    lighting light;
    sampling_job job;
} bakery;

static bool report(bakery *work, float share_of_region, ql_error *error)
{
    ql_bake_progress *state = &work->progress;
    state->share =
        state->region_count > 0 ? ((float)state->regions_done + share_of_region) / (float)state->region_count : 1;
    return !work->desc->progress || work->desc->progress(work->desc->user, state) ||
           fail(error, QL_ERROR_ARGUMENT, "the bake was stopped");
}

static void begin_frame(bakery *work, uint32_t sample_count)
{
    graph *frame = work->frame;
    world_frame *updated = &work->updated;
    graph_begin(frame, true);
    *updated = (world_frame){0};
    frame_update_world(frame, work->world, true, updated);
    graph_allow_overlap(frame, false);

    view_batch batch = {&work->view, 1};
    batch_frame prepared = views_prepare(frame, batch, &(view_sampling){.samples = 1});
    work->light = (lighting){&updated->suns, updated->sky.light, .reflectance_table = updated->reflectance_table};
    if (prepared.shapes)
        open_air(&(stage){frame, work->world->renderer, updated, batch, &prepared, &work->view->settings, false},
                 &work->light);

    graph_section(frame, "bake");
    work->job = (sampling_job){
        &work->world->contents,
        &updated->rays[RAYS_FULL],
        &work->light,
        {.view = prepared.views.views, .count = sample_count, .texel_m = work->survey.index.head.texel_m}};
}

static bool end_frame(bakery *work, ql_error *error)
{
    return graph_submit(work->frame, error) && graph_wait(work->frame, error);
}

static bool place_samples(bakery *work, region_samples *samples, ql_error *error)
{
    uint32_t most = MIN(work->frame_paths / PATHS_IN_A_PLACING, MOST_IN_A_PASS);
    for (uint32_t first = 0; first < samples->points.count; first += most) {
        uint32_t count = MIN(samples->points.count - first, most);
        memcpy(work->exchange.mapped, samples->points.items + first, count * sizeof(bake_sample));
        begin_frame(work, count);
        work->job.params.samples = work->exchange.address;
        samples_place(work->frame, &work->job);
        if (!end_frame(work, error) || !report(work, 0, error))
            return false;
        memcpy(samples->points.items + first, work->exchange.mapped, count * sizeof(bake_sample));
    }
    return samples_face_probes(samples) || fail_memory(error);
}

// Leaves their means in the exchange. `span` is the share of the region that they begin at, and that they are.
static bool light_some(bakery *work, const bake_sample *points, uint32_t count, float2 span, ql_error *error)
{
    uint32_t paths = work->settings->paths;
    uint32_t most = CLAMP(work->frame_paths / count, 1, MOST_PASSES_IN_A_FRAME);
    gpu_upload(work->device, &work->samples, 0, points, count * sizeof *points);
    for (uint32_t path = 0; path < paths; path += most) {
        begin_frame(work, count);
        sampling_params *params = &work->job.params;
        params->samples = work->samples.address;
        params->means = work->means.address;
        params->results = path + most >= paths ? work->exchange.address : params->means;
        params->path = path;
        params->path_count = paths;
        samples_light(work->frame, &work->job, MIN(paths - path, most));
        if (!end_frame(work, error) || !report(work, span.x + span.y * (float)path / (float)paths, error))
            return false;
    }
    return true;
}

static bool light_samples(bakery *work, const region_samples *samples, sampled_light *light, ql_error *error)
{
    uint32_t total = samples->points.count;
    for (uint32_t first = 0; first < total; first += MOST_IN_A_PASS) {
        uint32_t count = MIN(total - first, MOST_IN_A_PASS);
        float2 span = {{(float)first / (float)total, (float)count / (float)total}};
        if (!light_some(work, samples->points.items + first, count, span, error))
            return false;
        memcpy(light + first, work->exchange.mapped, count * sizeof *light);
    }
    return denoise_region(samples, light, work->world->renderer->workers) || fail_memory(error);
}

static bool take_pictures(bakery *work, int3 at, baked_region *region, ql_error *error)
{
    const bake_head *head = &work->survey.index.head;
    for (uint32_t i = 0; i < work->pictures.count; i++) {
        const baked_picture *picture = &work->pictures.items[i];
        float3 texels = glms_vec3_divs(point_offset(picture->point, region_corner(head, at)), head->texel_m);
        if (glms_vec3_min(texels) < 0 || glms_vec3_max(texels) >= REGION_TEXELS)
            continue;

        begin_frame(work, 0);
        const probes_job job = {
            .scene = &work->updated.scene, work->job.rays, work->updated.scene.uploads, &work->light, .bounces = true};
        const probe_shape shape = {.point = picture->point, .hidden_layers = picture->hidden_layers | ~head->layers};
        probe_capture_alone(work->frame, &job, &shape, picture->side, work->exchange.address);
        if (!end_frame(work, error) || !picture_pack(picture, (const float4 *)work->exchange.mapped, region, error))
            return false;
    }
    return true;
}

// Land and textures are as fine as they would be for a camera in the region's middle.
static bool bake_region(bakery *work, uint32_t number, ql_error *error)
{
    const bake_head *head = &work->survey.index.head;
    int3 at = work->survey.index.regions.items[number].place;
    work->view->camera.position =
        point_add_scaled(region_corner(head, at), GLMS_VEC3_ONE, head->texel_m * REGION_TEXELS / 2.0);
    stream_finish(work->world->renderer);

    region_samples samples = {0};
    baked_region region = {0};
    bool done = survey_unwrap(&work->survey, &work->world->contents, number, &samples, error) &&
                place_samples(work, &samples, error);
    sampled_light *light = done ? memory_zeroed(samples.points.count + 1, sizeof *light) : NULL;
    done = done && (light || fail_memory(error)) && light_samples(work, &samples, light, error) &&
           (texels_pack(&samples, light, &region) || fail_memory(error)) && take_pictures(work, at, &region, error) &&
           baked_region_write(&work->place, head->key, at, &region, error);
    memory_free(light);
    samples_free(&samples);
    baked_region_free(&region);
    return done;
}

// Also notes its size.
static bool region_is_written(bakery *work, uint32_t number)
{
    region_entry *entry = &work->survey.index.regions.items[number];
    baked_region region;
    if (!baked_region_read(&work->place, work->survey.index.head.key, entry->place, &region, NULL))
        return false;

    entry->bytes = baked_region_layout(&region).bytes;
    baked_region_free(&region);
    return true;
}

// Whichever shard finds every region there writes the index, and only that replaces the old bake.
static bool bake_regions(bakery *work, ql_error *error)
{
    const ql_bake_desc *desc = work->desc;
    const bake_index *index = &work->survey.index;
    ql_bake_progress *state = &work->progress;
    uint32_t count = index->regions.count;
    state->region_count = desc->shard < count ? divide_up(count - desc->shard, desc->shard_count) : 0;
    state->texel_m = index->head.texel_m;
    for (; state->regions_done < state->region_count; state->regions_done++) {
        uint32_t number = desc->shard + state->regions_done * desc->shard_count;
        bool is_kept = desc->resume && region_is_written(work, number);
        state->regions_kept += is_kept;
        if (!is_kept && !(report(work, 0, error) && bake_region(work, number, error)))
            return false;
    }

    for (uint32_t i = 0; i < count; i++)
        state->regions_absent += !region_is_written(work, i);
    if (state->regions_absent == 0) {
        if (!bake_index_write(&work->place, index, error))
            return false;
        bake_delete_others(&work->place, index->head.key);
    }
    report(work, 0, NULL);
    return true;
}

static void set_hidden(scene *world, uint32_t instance, bool is_hidden)
{
    const gpu_instance *row = instance_at(world, instance);
    uint32_t flags = row->placement.flags & INSTANCE_OBJECT_FLAGS & ~INSTANCE_HIDDEN;
    instance_restyle(world, instance, (instance_style){row->material, flags | (is_hidden ? INSTANCE_HIDDEN : 0)});
}

// Land has no lightmaps, but it shades and bounces.
static bool hide_movers(bakery *work)
{
    scene *world = &work->world->contents;
    for (uint32_t i = 0; i < world->instance_table.count; i++) {
        const gpu_instance *row = instance_at(world, i);
        bool is_shown = (row->placement.flags & (INSTANCE_ALIVE | INSTANCE_HIDDEN | INSTANCE_LAND)) == INSTANCE_ALIVE;
        if (!is_shown || row->node_number == 0 || instance_is_still(world, i, QL_ALL_LAYERS))
            continue;
        if (!ARRAY_PUSH(work->hidden, i))
            return false;
        set_hidden(world, i, true);
    }
    return true;
}

static bool check_all_is_loaded(const scene *world, ql_error *error)
{
    for (uint32_t i = 0; i < world->objects.slots.count; i++) {
        const scene_object *object = object_at(world, i);
        const library_model *model = pool_is_live(&world->objects, i) ? object_model(world, object) : NULL;
        bool is_whole = !model || (model->is_loaded && !object->is_dormant);
        for (uint32_t at = object->first_instance; model && at != NO_INDEX; at = *next_instance(world, at))
            is_whole &= !instance_is_awaited(world, at);
        if (!is_whole)
            return fail(error, QL_ERROR_FILE, "%.300s is missing or damaged, or the budget has no room for it",
                        model->origin ? model->origin->path : "a model");
    }
    return true;
}

// Probes that share a point share its picture. Each picture is added to the bake's key.
static bool want_picture(bakery *work, index_map *taken, baked_picture picture)
{
    uint64_t key = XXH3_64bits(&picture, offsetof(baked_picture, side));
    if (map_find(taken, key) != NO_INDEX)
        return true;
    work->survey.index.head.key += key * (picture.side + 1);
    return map_set(taken, key, 0) && ARRAY_PUSH(work->pictures, picture);
}

static bool list_pictures(bakery *work)
{
    const uint32_t least_side = 32;
    const uint32_t cell_side = 128;
    const placed_probes *placed = &work->world->probes.placed;
    const zone_set *zones = &work->world->contents.zones;
    uint32_t side = MAX(power_of_two_from(work->view->settings.probes.resolution + 1) / 2, least_side);
    index_map taken = {0};
    bool has_memory = true;
    for (uint32_t i = 0; has_memory && i < placed->shapes.slots.count; i++) {
        const probe_shape *shape = placed_probe_at(placed, i);
        if (pool_is_live(&placed->shapes, i))
            has_memory = want_picture(work, &taken, (baked_picture){shape->point, shape->hidden_layers, side});
    }
    for (uint32_t i = 0; has_memory && i < zones->items.slots.count; i++)
        if (pool_is_live(&zones->items, i) && !zone_at(zones, i)->is_portal)
            has_memory =
                want_picture(work, &taken, (baked_picture){zone_at(zones, i)->box.centre, 0, MIN(side, cell_side)});
    map_free(&taken);
    return has_memory;
}

static bool survey_world(bakery *work, ql_error *error)
{
    scene *world = &work->world->contents;
    loader_finish_all(work->world->renderer);
    scene_tighten_bounds(world);
    if (!check_all_is_loaded(world, error) || !graph_wait(work->frame, error) ||
        !survey_begin(&work->survey, world, work->settings, error))
        return false;
    if (!hide_movers(work))
        return fail_memory(error);

    work->view->layers = work->survey.index.head.layers;
    begin_frame(work, 0);
    triangles_read(work->frame, &work->updated.scene, work->survey.triangles.address, work->survey.triangle_count);
    baked_daylight outdoors = daylight_of(work->world, &work->updated);
    return end_frame(work, error) && survey_finish(&work->survey, world, work->settings, &outdoors, error) &&
           (list_pictures(work) || fail_memory(error));
}

static bool make_room(bakery *work, ql_error *error)
{
    if (!bake_prepare_folder(&work->place, error))
        return false;

    gpu_buffer_create(work->device, GPU_MEMORY_DEVICE, MOST_IN_A_PASS * sizeof(bake_sample), &work->samples);
    gpu_buffer_create(work->device, GPU_MEMORY_DEVICE, MOST_IN_A_PASS * sizeof(sampled_light), &work->means);
    gpu_buffer_create(work->device, GPU_MEMORY_READBACK, MOST_IN_A_PASS * sizeof(bake_sample), &work->exchange);
    return gpu_check(work->device, error);
}

bool bake_world(ql_view *view, const ql_bake_desc *desc, ql_error *error)
{
    ql_world *world = view->world;
    gpu *device = world->renderer->device;
    bakery work = {view,
                   world,
                   world->renderer->frame,
                   device,
                   desc,
                   &world->settings.bake,
                   {NULL, world->settings.bake.folder, desc->set},
                   .frame_paths = gpu_info(device)->kind == QL_DEVICE_CPU ? PATHS_IN_A_CPU_FRAME : PATHS_IN_A_FRAME};

    // To the frame, it is a still from the path tracer, in a world where all that streams is needed.
    ql_picture unused;
    const stream_settings streaming = world->settings.stream;
    world->settings.stream = (stream_settings){0};
    world->bake.is_being_made = true;
    view->settings.gi.mode = GI_TRACED;
    view->wanted_picture = &unused;
    bool done = survey_world(&work, error) && make_room(&work, error) && bake_regions(&work, error);
    view->wanted_picture = NULL;
    world->bake.is_being_made = false;
    world->settings.stream = streaming;

    for (uint32_t i = 0; i < work.hidden.count; i++)
        set_hidden(&world->contents, work.hidden.items[i], false);
    ARRAY_FREE(work.hidden);
    ARRAY_FREE(work.pictures);
    survey_free(&work.survey, device);
    gpu_buffer_destroy(device, &work.samples);
    gpu_buffer_destroy(device, &work.means);
    gpu_buffer_destroy(device, &work.exchange);
    return done && bake_start_over(&world->bake, &world->contents, error);
}
