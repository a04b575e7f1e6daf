// What all of a world's views share of the clouds.
#include "features/clouds/clouds.h"

#include "asset/image_lookup.h"
#include "base/points.h"

#include <xxhash.h>

extern const gpu_shader shader_cloud_noise, shader_cloud_maps, shader_trace_clouds;

enum {
    MAP_PARTS = 16
};

static gpu_bitmap *load_picture(const char *path, gpu *device, const importer *tools, ql_error *error)
{
    decoded_image image;
    if (!image_load(tools, path, &image, error))
        return NULL;

    const gpu_bitmap_desc desc = {GPU_RGBA8, {image.width, image.height, 1}, 1, GPU_BITMAP_TEXTURE};
    gpu_bitmap *bitmap = gpu_bitmap_create(device, &desc, "weather_map");
    if (bitmap)
        gpu_bitmap_upload(device, bitmap, image.pixels);
    memory_free(image.pixels);
    if (gpu_check(device, error))
        return bitmap;

    gpu_bitmap_destroy(device, bitmap);
    return NULL;
}

bool clouds_set_weather(clouds_state *state, const char *path, gpu *device, const importer *tools, ql_error *error)
{
    gpu_bitmap *picture = path[0] ? load_picture(path, device, tools, error) : NULL;
    if (path[0] && !picture)
        return false;

    clouds_free(state, device);
    state->picture = picture;
    return true;
}

static void free_maps(clouds_state *state, gpu *device)
{
    gpu_bitmap *bitmaps[] = {state->noise, state->weather, state->shadows, state->dome};
    for (size_t i = 0; i < COUNT_OF(bitmaps); i++)
        gpu_bitmap_destroy(device, bitmaps[i]);
    *state = (clouds_state){.picture = state->picture, .dome_revision = state->dome_revision};
}

void clouds_free(clouds_state *state, gpu *device)
{
    free_maps(state, device);
    gpu_bitmap_destroy(device, state->picture);
    state->picture = NULL;
}

static graph_image make_noise(graph *frame, clouds_state *state)
{
    const uint3 size = {CLOUD_NOISE_SIZE, CLOUD_NOISE_SIZE, CLOUD_NOISE_SIZE};
    graph_image noise =
        graph_history(frame, "cloud_noise", (gpu_bitmap_desc){GPU_RGBA8, .size = size}, &state->noise, NULL);
    uint64_t key = 1 + (uint64_t)graph_failures(frame);
    if (key != state->noise_key) {
        graph_pass *pass = graph_compute_variant(frame, &shader_cloud_noise, CLOUD_MAKE_NOISE);
        GRAPH_DISPATCH(pass, ((uint3){size.x, size.y, 1}), cloud_noise_params, .result = graph_write(pass, noise));
    }
    state->noise_key = key;
    return noise;
}

static graph_image make_weather(graph *frame, clouds_state *state, uint32_t seed)
{
    const uint3 size = {CLOUD_MAP_SIZE, CLOUD_MAP_SIZE, 1};
    graph_image weather =
        graph_history(frame, "weather", (gpu_bitmap_desc){GPU_RG16F, .size = size}, &state->weather, NULL);
    uint64_t key = state->noise_key << 32U | seed;
    if (key != state->weather_key) {
        graph_pass *pass =
            graph_compute_variant(frame, &shader_cloud_noise, state->picture ? CLOUD_READ_WEATHER : CLOUD_MAKE_WEATHER);
        GRAPH_DISPATCH(pass, size, cloud_noise_params, .result = graph_write(pass, weather),
                       .source = state->picture ? gpu_bitmap_slot(state->picture) : 0, .seed = seed);
    }
    state->weather_key = key;
    return weather;
}

// Fitted to the share of the ground that the procedural map hides from above.
static float threshold_for(float coverage)
{
    return 0.88f - 0.65f * coverage + 0.12f * expf(-30 * coverage) - 0.7f * powf(coverage, 16);
}

// Each noise repeats a whole number of times in a tile of the weather map.
static gpu_clouds describe_shape(graph *frame, const clouds_job *job)
{
    const float lowest_rise = 0.08f; // A lower sun would stretch shadows past what the map can hold.
    const float usual_depth = 90;    // Optical, of the whole thickness.
    const clouds_settings *settings = job->settings;
    float thickness_m = settings->thickness_m;
    float size_m = settings->map_size_m > 0 ? MAX(settings->map_size_m, thickness_m) : 24 * thickness_m;
    float rise = MAX(job->toward_sun.y, lowest_rise);
    float coverage = settings->coverage;
    return (gpu_clouds){
        .layer = {.base_m = settings->base_m,
                  .thickness_m = thickness_m,
                  .tiles_per_m = 1 / size_m,
                  .cover = coverage,
                  .slant = {{job->toward_sun.x / rise, job->toward_sun.z / rise}},
                  .wrapping_sampler = gpu_sampler(graph_device(frame), &(gpu_sampler_desc){.no_mips = true})},
        .threshold = threshold_for(coverage),
        .type = settings->type,
        .extinction_per_m = settings->density * usual_depth / thickness_m,
        .noise_per_m = {
            {ceilf(size_m / (1.45f * thickness_m)) / size_m, ceilf(size_m / (0.27f * thickness_m)) / size_m}}};
}

gpu_address clouds_bind(graph_pass *pass, const clouds_frame *clouds)
{
    for (size_t i = 0; i < COUNT_OF(clouds->inputs); i++)
        graph_sample(pass, clouds->inputs[i]);
    return clouds->field;
}

static void fill_rows(graph *frame, const clouds_frame *clouds, uint32_t kind, refresh_parts parts, ql_point eye)
{
    if (parts.count == 0)
        return;

    graph_image map = kind == CLOUD_MAP_SHADOWS ? clouds->shadows : clouds->dome;
    uint32_t size = graph_size(map).x;
    graph_pass *pass = graph_compute_variant(frame, &shader_cloud_maps, kind);
    GRAPH_DISPATCH(pass, ((uint3){size, size / MAP_PARTS * parts.count, 1}), cloud_map_params,
                   .clouds = clouds_bind(pass, clouds), .eye = point_offset(eye, (ql_point){0}),
                   .result = graph_write(pass, map), .first_row = size / MAP_PARTS * parts.first);
}

static graph_image open_map(graph *frame, const char *name, uint32_t size, gpu_bitmap **kept)
{
    return graph_history(frame, name, (gpu_bitmap_desc){GPU_RGBA16F, .size = {size, size, 1}}, kept, NULL);
}

static bool has_leapt(clouds_state *state, const clouds_job *job)
{
    bool leapt = fabsf(job->settings->coverage - state->last_coverage) > 0.02f ||
                 point_length(point_minus(job->eye, state->last_eye)) > job->settings->thickness_m / 4;
    state->last_coverage = job->settings->coverage;
    state->last_eye = job->eye;
    return leapt;
}

// The faster the sun moves, the more are made in a frame, or each would jump as its turn came.
static refresh_parts choose_shadow_rows(clouds_state *state, refresh_cause cause, const gpu_cloud_layer *layer)
{
    const float most_lag_texels = 0.1f;
    float moved_texels =
        glms_vec2_distance(layer->slant, state->last_slant) * layer->thickness_m * layer->tiles_per_m * CLOUD_MAP_SIZE;
    float wanted = MAP_PARTS * moved_texels / most_lag_texels;
    state->last_slant = layer->slant;

    refresh_parts rows = refresh_step(&state->shadow_rows, cause, MAP_PARTS);
    while (state->shadow_rows.left > 0 && state->shadow_rows.next > 0 && (float)rows.count < wanted)
        rows.count += refresh_step(&state->shadow_rows, cause, MAP_PARTS).count;
    return rows;
}

static bool pipelines_are_ready(graph *frame)
{
    return GRAPH_ARE_READY(frame, {&shader_cloud_maps, .variant = CLOUD_MAP_SHADOWS},
                           {&shader_cloud_maps, .variant = CLOUD_MAP_DOME},
                           {&shader_cloud_noise, .variant = CLOUD_MAKE_NOISE}, {.shader = &shader_trace_clouds});
}

clouds_frame clouds_update(graph *frame, clouds_state *state, const clouds_job *job)
{
    const double boiling_s = 400; // For the fine billows to rise by one repeat.
    if (job->settings->coverage == 0 || job->sky->sky.kind != SKY_IS_PHYSICAL || !pipelines_are_ready(frame)) {
        free_maps(state, graph_device(frame));
        return (clouds_frame){0};
    }

    clouds_frame made = {.inputs = {make_noise(frame, state), {0}, job->sky->backdrop},
                         .shadows = open_map(frame, "cloud_shadows", CLOUD_MAP_SIZE, &state->shadows),
                         .dome = open_map(frame, "cloud_dome", CLOUD_DOME_SIZE, &state->dome),
                         .is_sudden = has_leapt(state, job) || job->is_sudden,
                         .blown_m = point_scale(job->blown_m, job->settings->wind_scale)};
    made.inputs[1] = make_weather(frame, state, job->settings->seed);

    // The shadow map moves with the clouds, so the wind does not change it.
    gpu_clouds field = describe_shape(frame, job);
    const float sizes[] = {field.layer.thickness_m, field.layer.tiles_per_m};
    refresh_cause cause = {XXH3_64bits_withSeed(sizes, sizeof sizes, state->weather_key),
                           XXH3_64bits(&field, sizeof field), made.is_sudden};
    refresh_parts shadow_rows = choose_shadow_rows(state, cause, &field.layer);

    double size_m = 1.0 / field.layer.tiles_per_m;
    field.layer.drift_m = (float2){{(float)fmod(made.blown_m.x, size_m), (float)fmod(made.blown_m.z, size_m)}};
    field.layer.shadows = graph_slot(made.shadows);
    field.noise = graph_slot(made.inputs[0]);
    field.weather = graph_slot(made.inputs[1]);
    field.boil = (float)fmod(job->time_s / boiling_s, 1);
    field.aerosols = job->aerosols;
    field.sky = job->sky->sky;
    field.toward_light = job->toward_light;
    for (size_t i = 0; i < COUNT_OF(field.lux); i++)
        field.lux[i] = glms_vec3_divs(job->lux[i], MAX(field.sky.scale.g, FLT_MIN));
    made.layer = field.layer;
    made.field = graph_constants(frame, &field, sizeof field);

    cause.drift = XXH3_64bits_withSeed(&field, sizeof field, XXH3_64bits(&job->eye, sizeof job->eye));
    refresh_parts dome_rows = refresh_step(&state->dome_rows, cause, MAP_PARTS);
    fill_rows(frame, &made, CLOUD_MAP_SHADOWS, shadow_rows, job->eye);
    fill_rows(frame, &made, CLOUD_MAP_DOME, dome_rows, job->eye);
    made.is_sudden = dome_rows.count == MAP_PARTS;
    state->dome_revision += dome_rows.count;
    made.dome_revision = state->dome_revision;
    return made;
}
