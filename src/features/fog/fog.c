// The fog's passes.
#include "features/fog/fog.h"

extern const gpu_shader shader_fog_columns, shader_fog_ambient, shader_light_froxels, shader_fill_froxels,
    shader_sum_froxels, shader_march_fog, shader_blur_march;

// A view's images in this frame. Each may be none.
typedef struct fog_images {
    graph_image last_light, last_ambient, light;
} fog_images;

typedef struct fog_work {
    graph *frame;
    const fog_job *job;
    fog_params params;
    fog_images *images;
    graph_image columns;
    uint32_t variant;
} fog_work;

gpu_height_fog fog_describe(const fog_settings *settings)
{
    return (gpu_height_fog){glms_vec3_minv(settings->color, GLMS_VEC3_ONE), settings->density, settings->height_falloff,
                            settings->anisotropy, settings->height_m};
}

gpu_fog_slicing fog_slice_view(const fog_settings *settings, const view_shape *shape, float scene_m,
                               const seen_volumes *volumes, float distance_m)
{
    const float opaque_depth = 8;
    const float longest_shadow = 2; // In the scene's own reach.
    float above = settings->height_falloff * (float)(shape->position.y - settings->height_m);
    float opaque_m = opaque_depth / MAX(settings->density * expf(-MAX(above, 0)), FLT_MIN);
    float reach_m = MAX(settings->density > 0 ? MAX(longest_shadow * scene_m, 16) : 0, volumes->reach_m);

    // It moves in steps, so that a moving camera seldom changes the slices.
    reach_m =
        distance_m > 0 ? distance_m : exp2f(ceilf(2 * log2f(CLAMP(MIN(reach_m, opaque_m), 0.1f, FARTHEST_FOG_M))) / 2);
    float knee_m = shape->orthographic ? 4 * reach_m : MIN(reach_m / 48, 4);
    return (gpu_fog_slicing){knee_m, log2f(1 + reach_m / knee_m) / FOG_SLICES, reach_m};
}

static void free_pair(gpu_bitmap *pair[2], gpu *device)
{
    for (int i = 0; i < 2; i++) {
        gpu_bitmap_destroy(device, pair[i]);
        pair[i] = NULL;
    }
}

void fog_history_free(fog_history *history, gpu *device)
{
    free_pair(history->light, device);
    free_pair(history->ambient, device);
}

// Returns the last frame's, or none if it cannot be built on.
static graph_image open_pair(const fog_work *work, const fogged_view *member, gpu_bitmap *pair[2], uint3 size,
                             graph_image *now)
{
    const fog_history *history = member->history;
    const gpu_bitmap_desc desc = {GPU_RGBA16F, .size = size};
    bool is_fresh;
    graph_image last = graph_history(work->frame, "last_fog_light", desc, &pair[(history->age + 1) % 2], &is_fresh);
    *now = graph_history(work->frame, "fog_light", desc, &pair[history->age % 2], NULL);
    bool keeps = history->is_live && !is_fresh && !member->is_cut && !work->job->is_still &&
                 history->failures == graph_failures(work->frame);
    return keeps ? last : (graph_image){0};
}

static uint32_t slot_or_none(graph_image image)
{
    return image.resource ? graph_slot(image) : NO_IMAGE;
}

static fog_view describe_view(const fogged_view *member, const fog_images *images)
{
    return (fog_view){member->volumes.items,
                      member->volumes.count,
                      member->history->slicing,
                      slot_or_none(images->last_light),
                      slot_or_none(images->last_ambient),
                      slot_or_none(images->light),
                      slot_or_none(member->ambient)};
}

static fog_view carry_on(const fog_work *work, const fogged_view *member, fog_images *images)
{
    const fog_job *job = work->job;
    fog_history *history = member->history;
    const uint3 froxels = {work->params.size.x, work->params.size.y, FOG_SLICES};
    if (job->method == SHAFTS_FROXELS && !job->is_still)
        images->last_light = open_pair(work, member, history->light, froxels, &images->light);
    else
        free_pair(history->light, graph_device(work->frame));
    if (!member->ambient.resource)
        free_pair(history->ambient, graph_device(work->frame));

    const fog_view described = describe_view(member, images);
    history->slicing = member->slicing;
    history->age++;
    history->failures = graph_failures(work->frame);
    history->is_live = !job->is_still;
    return described;
}

static graph_pass *add_pass(fog_work *work, const gpu_shader *shader, uint32_t variant)
{
    const fog_job *job = work->job;
    graph_pass *pass = graph_compute_variant(work->frame, shader, variant);
    graph_read_buffer(pass, job->exposures);
    work->params.lighting = lighting_bind(work->frame, pass, job->light);
    work->params.depth = graph_sample(pass, job->depth);
    work->params.tiles = graph_sample(pass, job->tiles);
    work->params.columns = graph_sample(pass, work->columns);
    return pass;
}

static graph_pass *add_lighting_pass(fog_work *work, const gpu_shader *shader)
{
    graph_pass *pass = add_pass(work, shader, work->variant);
    for (uint32_t i = 0; i < work->job->views.size.z; i++)
        graph_sample(pass, work->job->members[i].ambient);
    return pass;
}

// Makes an image with some layers for each view, by some threads for each of its columns.
static graph_image run(fog_work *work, graph_pass *pass, const char *name, graph_image source, gpu_format format,
                       uint2 layers_and_threads)
{
    uint2 size = work->params.size;
    uint32_t count = work->job->views.size.z;
    graph_image result = graph_image_create(
        work->frame, name, (gpu_bitmap_desc){format, .size = {size.x, size.y, layers_and_threads.x * count}});
    work->params.source = graph_sample(pass, source);
    work->params.result = graph_write(pass, result);
    graph_dispatch(pass, (uint3){size.x, size.y, layers_and_threads.y * count}, &work->params, sizeof work->params);
    return result;
}

static graph_image light_froxels(fog_work *work)
{
    const uint2 in_runs = {FOG_SLICES, FOG_SLICES / FOG_SLICES_IN_A_THREAD};
    graph_pass *pass = add_lighting_pass(work, &shader_light_froxels);
    graph_expect_slow(pass);
    graph_image samples = run(work, pass, "fog_samples", (graph_image){0}, GPU_RGBA16F, in_runs);

    pass = add_pass(work, &shader_fill_froxels, 0);
    for (uint32_t i = 0; i < work->job->views.size.z; i++) {
        graph_sample(pass, work->images[i].last_light);
        graph_write(pass, work->images[i].light);
    }
    graph_image filled = run(work, pass, "froxels", samples, GPU_RGBA16F, in_runs);
    return run(work, add_pass(work, &shader_sum_froxels, 0), "fog", filled, GPU_RGBA16F, (uint2){FOG_SLICES, 1});
}

static graph_image march(fog_work *work)
{
    const uint2 in_pairs = {2, 1};
    graph_image marched =
        run(work, add_lighting_pass(work, &shader_march_fog), "fog_samples", (graph_image){0}, GPU_RGBA16F, in_pairs);
    return run(work, add_pass(work, &shader_blur_march, 0), "fog", marched, GPU_RGBA16F, in_pairs);
}

// Froxels widen with the root of the picture's height, so a small picture has sharp shafts and a large one few froxels.
static uint32_t column_px_for(const fog_job *job)
{
    const float height_for_one_tile_px = 120;
    float tiles = roundf(sqrtf((float)job->views.size.y / height_for_one_tile_px) / job->detail);
    return AIR_TILE_PX * (job->method == SHAFTS_FROXELS ? (uint32_t)MAX(tiles, 1) : 1);
}

static fog_work begin_work(graph *frame, const fog_job *job)
{
    uint3 size = job->views.size;
    uint32_t column_px = column_px_for(job);
    bool is_averaged = job->method == SHAFTS_FROXELS || job->is_temporal;
    return (fog_work){
        frame,
        job,
        {.views = job->views.views,
         .size = {divide_up(size.x, column_px), divide_up(size.y, column_px)},
         .column_px = column_px,
         .sample_number = job->is_still || !is_averaged ? job->still_sample : job->members[0].history->age,
         .is_still = job->is_still},
        graph_scratch(frame, size.z, sizeof(fog_images)),
        .variant = job->light->lamps.grid.mask_words > 0 ? FOG_LAMPS : 0};
}

static void find_columns(fog_work *work)
{
    work->columns =
        run(work, add_pass(work, &shader_fog_columns, 0), "fog_columns", (graph_image){0}, GPU_RG32UI, (uint2){1, 1});
}

void fog_find_ambient(graph *frame, const fog_job *job, const ray_frame *rays)
{
    const uint3 cells = {AMBIENT_COLUMNS, AMBIENT_ROWS, AMBIENT_SLICES};
    uint32_t count = job->views.size.z;
    fog_work work = begin_work(frame, job);
    fog_view *members = graph_scratch(frame, count, sizeof *members);
    if (!work.images || !members || !graph_is_ready(frame, (gpu_pipeline_desc){.shader = &shader_fog_ambient}))
        return;

    for (uint32_t i = 0; i < count; i++) {
        fogged_view *member = &job->members[i];
        work.images[i].last_ambient = open_pair(&work, member, member->history->ambient, cells, &member->ambient);
        members[i] = describe_view(member, &work.images[i]);
    }
    work.params.members = graph_constants(frame, members, count * sizeof *members);
    find_columns(&work);

    graph_pass *pass = add_pass(&work, &shader_fog_ambient, 0);
    graph_expect_slow(pass);
    work.params.rays = rays_bind(pass, rays);
    for (uint32_t i = 0; i < count; i++) {
        graph_sample(pass, work.images[i].last_ambient);
        graph_write(pass, job->members[i].ambient);
    }
    graph_dispatch(pass, (uint3){cells.x * AMBIENT_RAYS, cells.y * cells.z, count}, &work.params, sizeof work.params);
}

graph_image fog_light(graph *frame, const fog_job *job, gpu_lit_fog *lit)
{
    uint32_t count = job->views.size.z;
    fog_work work = begin_work(frame, job);
    const gpu_shader *costliest = job->method == SHAFTS_FROXELS ? &shader_light_froxels : &shader_march_fog;
    fog_view *members = graph_scratch(frame, count, sizeof *members);
    if (!work.images || !members || !graph_is_ready(frame, (gpu_pipeline_desc){costliest, .variant = work.variant}))
        return (graph_image){0};

    bool has_volumes = false;
    for (uint32_t i = 0; i < count; i++) {
        members[i] = carry_on(&work, &job->members[i], &work.images[i]);
        has_volumes |= members[i].volume_count > 0;
    }
    work.params.members = graph_constants(frame, members, count * sizeof *members);

    if (job->method == SHAFTS_FROXELS)
        find_columns(&work);
    graph_image result = job->method == SHAFTS_FROXELS ? light_froxels(&work) : march(&work);
    *lit = (gpu_lit_fog){job->method, graph_slot(result), work.params.size, work.params.column_px, has_volumes};
    return result;
}
